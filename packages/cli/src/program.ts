import { productVersion } from "@agent-os/local/paths";
import { Command, CommanderError } from "commander";
import { COMMANDS, loadDemo } from "./commands.ts";
import { EXIT_CODES, Failure } from "./exit.ts";
import { printJson } from "./print.ts";

const AFTER_HELP = `
Examples:
  agent-os init acme && agent-os start acme
  agent-os say --dir acme "Kai: write the spec for a pricing page"
  agent-os events --dir acme --follow
  agent-os help events

Exit codes:
  0 done   1 failed   2 wrong usage   3 refused   4 unreachable`;

const args = process.argv.slice(2);

process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  // `agent-os events | head` closes the pipe early, which is no error.
  if (code === "EPIPE") process.exit();
  console.error(`Error: The output could not be written (${message}). Send it somewhere else.`);
  process.exit(EXIT_CODES.failed);
});

try {
  await (await programFor(args[0])).parseAsync();
} catch (error) {
  fail(error);
}

async function programFor(name: string | undefined): Promise<Command> {
  const program = new Command("agent-os")
    .description("Run a company of AI agents from Slack.")
    .version(productVersion(), "-v, --version", "print the version")
    .helpCommand(false)
    .addHelpText("after", AFTER_HELP);
  const all = Object.entries(COMMANDS).flatMap(([heading, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ heading, name, load })),
  );
  const named = all.filter((command) => command.name === name);
  const needsAll = named.length === 0 && name !== "-v" && name !== "--version" && name !== "demo";
  for (const { heading, load } of needsAll ? all : named) {
    program.addCommand((await load()).helpGroup(`${heading}:`));
  }
  if (name === "demo") program.addCommand(await loadDemo());
  return throwOnExit(program.commandsGroup("Help:").helpCommand(true));
}

function throwOnExit(command: Command): Command {
  const path = command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();
  const help = command.parent ? `agent-os ${path} --help` : "agent-os --help";
  command.commands.forEach(throwOnExit);
  return command.exitOverride().showHelpAfterError(`Run \`${help}\` for usage.`);
}

function fail(error: unknown): never {
  const isUsage = error instanceof CommanderError;
  // Commander also throws once it has printed the help or the version that was asked for.
  if (isUsage && error.exitCode === 0) process.exit(0);
  const kind = isUsage ? "usage" : error instanceof Failure ? error.kind : "failed";
  const message = (error instanceof Error ? error.message : String(error)).replace(/^error: /, "");
  if (!isUsage) console.error(`Error: ${message}`);
  if (args.includes("--json")) printJson({ error: message, kind });
  process.exit(EXIT_CODES[kind]);
}
