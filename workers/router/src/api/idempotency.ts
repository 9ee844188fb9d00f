import { type Caller, textUpTo } from "@agent-os/core";
import { sha256 } from "hono/utils/crypto";
import { z } from "zod";

export const Idempotency = z.object({
  "idempotency-key": textUpTo(200)
    .optional()
    .describe("A repeat with the same key and body acts once, and gets the same reply or task"),
});

/** What was asked is part of the key, so a key that is reused by mistake cannot swallow another request. */
export async function keyOf(
  { actor }: Caller,
  { "idempotency-key": given }: z.infer<typeof Idempotency>,
  asked: unknown[],
): Promise<string> {
  return `api:${given ? await sha256(JSON.stringify([actor, given, ...asked])) : crypto.randomUUID()}`;
}
