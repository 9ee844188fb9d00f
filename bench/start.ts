import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { initCompany, PRODUCT_ROOT } from "@agent-os/local";
import { node } from "./features/interfaces.ts";
import { medianMs, now, percentile, range } from "./measure.ts";
import { printTable, verdict } from "./table.ts";

const LATER_STARTS = 5;

/** From the command to the line that says it is ready, by which time the company is loaded and Slack connected. */
async function timeStart(dir: string): Promise<number> {
  const startedAt = now();
  const args = [join(PRODUCT_ROOT, "bin/agent-os.js"), "start", dir, "--port", "0", "--json"];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  for await (const _ of createInterface(child.stdout)) {
    const ms = now() - startedAt;
    child.kill("SIGINT");
    await exited;
    return ms;
  }
  throw new Error(`The company did not start. Run \`agent-os start ${dir}\` to see why.`);
}

export async function startSuite(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "agent-os-bench-"));
  await initCompany(dir);
  const first = await timeStart(dir);
  const later: number[] = [];
  for (const _ of range(LATER_STARTS)) later.push(await timeStart(dir));
  await rm(dir, { recursive: true });
  const [second = 0] = later;
  printTable(
    ["`agent-os start`, until ready", "ms", "Target"],
    [
      ["A company's first start", first, ""],
      ["Its second", second, verdict(second, { atMost: 4_000 })],
      [`Median of ${LATER_STARTS} later starts`, percentile(later, 0.5), ""],
      ["Node, doing nothing (baseline)", await medianMs(LATER_STARTS, () => node("--eval", "")), ""],
    ],
  );
}
