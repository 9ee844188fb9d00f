import { EmailSettings, emailExecutor } from "@agent-os/actions";
import type { Executor } from "@agent-os/core";

/** By class. A service is off until it has its settings. */
export function executorsFor(env: unknown): Record<string, Executor> {
  const email = EmailSettings.safeParse(env).data;
  return { ...(email && { "email.send": emailExecutor(email) }) };
}
