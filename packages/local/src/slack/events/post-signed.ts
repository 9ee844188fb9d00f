import { createHmac } from "node:crypto";

/** Slack waits this long for an acknowledgement. */
export const ACK_DEADLINE_MS = 3_000;

export const ENVELOPE_TYPES = ["events_api", "interactive", "slash_commands"] as const;

/** Something that Slack tells an app, under the name that Socket Mode gives its kind. */
export interface Envelope {
  type: (typeof ENVELOPE_TYPES)[number];
  payload: Record<string, unknown>;
  retry?: { attempt: number; reason: string } | undefined;
}

/** Sends an envelope as the HTTP request that Slack would make of it. */
export function postSigned(url: string, signingSecret: string, envelope: Envelope): Promise<Response> {
  const body = bodyOf(envelope);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const digest = createHmac("sha256", signingSecret).update(`v0:${timestamp}:${body}`).digest("hex");
  const { type, retry } = envelope;
  const headers = {
    "content-type": type === "events_api" ? "application/json" : "application/x-www-form-urlencoded",
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": `v0=${digest}`,
    ...(retry && { "x-slack-retry-num": String(retry.attempt), "x-slack-retry-reason": retry.reason }),
  };
  return fetch(url, { method: "POST", headers, body, signal: AbortSignal.timeout(ACK_DEADLINE_MS) });
}

function bodyOf({ type, payload }: Envelope): string {
  if (type === "events_api") return JSON.stringify(payload);
  const fields = type === "interactive" ? { payload: JSON.stringify(payload) } : payload;
  return new URLSearchParams(fields as Record<string, string>).toString();
}
