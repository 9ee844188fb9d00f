import type { Evidence } from "./evidence.ts";

const LIMIT_MS = 10_000;

/** Work moved again within 10 s of a restart, or of the one tick that followed a wipe. */
export function* slowResumptions({ restarts }: Evidence): Iterable<string> {
  for (const { fault, at, tookMs, stalled, lastAwaited } of restarts) {
    const when = `${tookMs} ms after the restart at ${new Date(at).toISOString()} (${fault})`;
    if (stalled.length > 0) yield `Nothing had taken up ${stalled.join(", ")}, ${when}.`;
    else if (tookMs > LIMIT_MS) yield `${lastAwaited.join(", ")} moved only ${when}.`;
  }
}
