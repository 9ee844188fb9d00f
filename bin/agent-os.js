#!/usr/bin/env node
// Plain JavaScript: this runs on the user's Node, which may be too old for everything else.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const NEEDED_MAJOR = 24;
const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
const CHECK_MS = 250;

if (/^\W?(node bin\/)?agent-os\b[^&]*$/.test(process.env.npm_lifecycle_script)) stopWithNpm();
if (Number.parseInt(process.versions.node, 10) >= NEEDED_MAJOR) await runHere();
else await runOnOwnNode();

async function runHere() {
  // The channel closes however the launcher ends, `kill -9` included.
  process.once("disconnect", stop).channel?.unref();
  const sources = new URL("../packages/cli/src/main.ts", import.meta.url);
  await import(existsSync(sources) ? sources : new URL("../dist/cli/main.js", import.meta.url));
}

async function runOnOwnNode() {
  const { spawn } = await import("node:child_process");
  const args = [fileURLToPath(import.meta.url), ...process.argv.slice(2)];
  const child = spawn(ownNode(), args, { stdio: ["inherit", "inherit", "inherit", "ipc"] });
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  child.once("exit", (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

/** npm and npx run a command through `sh`, which on Debian passes on no signal and outlives a killed npm. */
function stopWithNpm() {
  const atStart = ancestors();
  setInterval(() => ancestors() !== atStart && stop(), CHECK_MS).unref();
}

/** The parent and, if that is a shell on Linux, its own. A process gets a new parent when the old one dies. */
function ancestors() {
  try {
    return [
      process.ppid,
      /^\d+ \(sh\) \S (\d+)/.exec(readFileSync(`/proc/${process.ppid}/stat`))?.[1],
    ].join();
  } catch {
    return `${process.ppid}`;
  }
}

function stop() {
  process.kill(process.pid, "SIGTERM");
}

function ownNode() {
  const require = createRequire(import.meta.url);
  try {
    return require.resolve(`node/${require("node/package.json").bin.node}`);
  } catch {
    console.error(
      `Error: Agent OS needs Node ${NEEDED_MAJOR}, and its own copy was not installed. ` +
        `Run \`npm rebuild node --ignore-scripts=false\` where you installed it, or use Node ${NEEDED_MAJOR}.`,
    );
    process.exit(1);
  }
}
