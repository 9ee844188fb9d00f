// Plain JavaScript: this runs on the user's Node, before the project's own is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const stamp = "node_modules/.installed-lockfile";
const wanted = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
  console.error("Installing dependencies. This happens once and takes about a minute.");
  const npm = [process.env.npm_execpath, "ci", "--include=dev", "--dry-run=false", "--loglevel=error"];
  // The running binary may be the one in node_modules, so npm is started with the Node that started it.
  const { status } = spawnSync(process.env.npm_node_execpath, npm, { stdio: ["inherit", 2, 2] });
  if (status !== 0) {
    console.error("Installing failed. Fix the error above, then run the command again.");
    process.exit(1);
  }
  writeFileSync(stamp, wanted);
}
