import { Command } from "commander";
import type { Options } from "../erasure/run.ts";

export const erase: Command = new Command("erase")
  .description("erase a person's data, or all of a task's, after a preview")
  .argument("[phrases...]", 'each in its own quotes, such as "Jane Doe" jane@example.com')
  .option("--task <id>", "erase all of this task's text and files instead")
  .option("--yes", "erase without asking. It cannot be undone")
  .option("--dir <dir>", "the company's folder (default: this one)")
  .option("--deployed", "erase from the folder's deployment, not its local data")
  .option("--json", "print JSON")
  // It brings a database with it, which `--help` should not wait for.
  .action(async (phrases: string[], options: Options) =>
    (await import("../erasure/run.ts")).runErasure(phrases, options),
  );
