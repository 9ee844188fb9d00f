import { resolve } from "node:path";
import { initCompany } from "@agent-os/local/folder";
import { Command } from "commander";
import { print } from "../print.ts";

export const init: Command = new Command("init")
  .description("make a new company repo from the starter")
  .argument("<dir>", "a new or empty folder")
  .option("--json", "print JSON")
  .action(async (dir: string, options: { json?: boolean }) => {
    await initCompany(dir);
    const command = process.env.npm_command === "exec" ? "npx agent-os" : "agent-os";
    print(options, { dir: resolve(dir) }, () => [
      `Made a company in ${dir} and committed it. Run it with: ${command} start ${/\s/.test(dir) ? `"${dir}"` : dir}`,
    ]);
  });
