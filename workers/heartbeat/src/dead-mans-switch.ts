import { log, readSettings } from "@agent-os/runtime";
import { z } from "zod";

const Settings = z.object({ DEAD_MANS_SWITCH_URL: z.url({ protocol: /^https?$/ }).optional() });
const TIMEOUT_MS = 5_000;

/** Tells an outside monitor that all is well. Silence is its alarm. */
export async function pingSwitch(env: unknown): Promise<void> {
  const { DEAD_MANS_SWITCH_URL: url } = readSettings(Settings, env, "heartbeat");
  if (!url) return;
  // The address is a secret, and a network error may quote it.
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
  await response?.body?.cancel();
  if (!response?.ok) log("warn", "switch.unreached", { status: response?.status });
}
