import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Bundle } from "@agent-os/local";
import { type Bug, planted } from "../bugs.ts";

export const WAKE_DROPPED = "wake-up dropped";

/** Copies each bundle into `folder`, able to drop wake-ups, and with the bug if it is that Worker's. */
export function instrumenting(folder: string, wakeSwitchUrl: string, bug?: Bug): (bundle: Bundle) => Bundle {
  const probe = readFileSync(join(import.meta.dirname, "drop-wakes.js"), "utf8");
  return (bundle) => {
    const source = readFileSync(bundle.scriptPath, "utf8");
    const isBugged = bug && "worker" in bug && bug.worker === bundle.worker;
    const scriptPath = join(folder, bundle.worker, "index.js");
    mkdirSync(join(folder, bundle.worker));
    const parts = [isBugged ? planted(bug, source) : source, probe.replace("WAKE_SWITCH_URL", wakeSwitchUrl)];
    writeFileSync(scriptPath, parts.join("\n"));
    return { ...bundle, scriptPath };
  };
}
