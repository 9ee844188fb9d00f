import { type ChildProcess, spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";

const KILL_WHEN_INPUT_ENDS = `process.stdin.on("end", () => process.kill(process.argv[1], "SIGKILL")).resume()`;

let isWatching = false;

/**
 * After `kill -9` of this process, workerd would live on, holding the port and claiming jobs.
 * So each workerd gets a companion that kills it when its pipe from this process closes.
 */
export function killWorkerdWithThisProcess(): void {
  if (isWatching) return;
  isWatching = true;
  subscribe("child_process", (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => {
      if (!/workerd(\.exe)?$/.test(child.spawnfile)) return;
      const args = ["--eval", KILL_WHEN_INPUT_ENDS, String(child.pid)];
      const reaper = spawn(process.execPath, args, { stdio: ["pipe", "ignore", "ignore"] });
      child.once("exit", () => reaper.kill("SIGKILL"));
    });
  });
}
