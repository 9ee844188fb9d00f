import { errorMessage } from "@agent-os/core";
import { Command } from "commander";
import { check } from "./commands/check.ts";
import { events } from "./commands/events.ts";
import { init } from "./commands/init.ts";
import { recall } from "./commands/recall.ts";
import { say } from "./commands/say.ts";
import { demo, start } from "./commands/start.ts";
import { tasks } from "./commands/tasks.ts";

const program = new Command("agent-os")
  .description("Run a company of AI agents from Slack.")
  .showHelpAfterError();
for (const command of [init, check, start, say, tasks, events, recall]) program.addCommand(command);
program.addCommand(demo, { hidden: true });

// `agent-os events | head` closes the pipe early, which is no error.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`Error: ${errorMessage(error)}`);
  process.exit(1);
}
