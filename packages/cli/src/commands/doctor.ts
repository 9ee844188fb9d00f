import { resolve } from "node:path";
import { count } from "@agent-os/core";
import { Command } from "commander";
import { EXIT_CODES } from "../exit.ts";
import { print } from "../print.ts";
import { showProgress } from "../progress.ts";

export const doctor: Command = new Command("doctor")
  .description("check every connection of a deployed company, and name each fix")
  .argument("[dir]", "the company's folder", ".")
  .option("--json", "print JSON")
  .addHelpText("after", "\nIt changes nothing. It exits with 1 if a check fails; a warning is no failure.")
  .action(async (dir: string, options: { json?: boolean }) => {
    const { doctor } = await import("@agent-os/deploy");
    showProgress().step("Checking");
    const checks = await doctor(resolve(dir));
    const tally = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
    print(options, { ok: tally("failed") === 0, checks }, () => [
      ...checks.flatMap(({ id, status, finding, fix }) => [
        `${status.padEnd(8)} ${id.padEnd(16)} ${finding}`,
        ...(fix ? [`${"".padEnd(25)} Fix: ${fix}`] : []),
      ]),
      "",
      `${tally("ok")} ok, ${count(tally("warning"), "warning")}, ${tally("failed")} failed`,
    ]);
    if (tally("failed") > 0) process.exitCode = EXIT_CODES.failed;
  });
