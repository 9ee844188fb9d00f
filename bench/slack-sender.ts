import { createHmac } from "node:crypto";
import { Agent, request } from "node:http";
import type { Thread } from "@agent-os/core";

export const ORCHESTRATOR = "U0BENCH";
export const SIGNING_SECRET = "dummy-signing-secret";

// The senders share two cores with what they measure, so they use the cheapest client there is.
const agent = new Agent({ keepAlive: true, timeout: 2_000 });
let sequence = 0;

/** Sends a thread reply as Slack would, and resolves when it is acknowledged. */
export function sendReply(
  url: string,
  { team, channel, ts: thread_ts }: Thread,
  text: string,
): Promise<void> {
  const ts = `${(Date.now() / 1000).toFixed(3)}${`${++sequence % 1000}`.padStart(3, "0")}`;
  const event = { type: "message", user: ORCHESTRATOR, channel, thread_ts, ts, text };
  const body = JSON.stringify({ type: "event_callback", team_id: team, event_id: `Ev${sequence}`, event });
  const timestamp = Math.floor(Date.now() / 1000);
  const signature = createHmac("sha256", SIGNING_SECRET).update(`v0:${timestamp}:${body}`).digest("hex");
  const headers = {
    "content-type": "application/json",
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": `v0=${signature}`,
  };
  return new Promise((resolve, reject) => {
    request(`${url}/slack/events`, { method: "POST", headers, agent }, (response) => {
      const { statusCode } = response;
      response
        .resume()
        .on("end", () => (statusCode === 200 ? resolve() : reject(new Error(`Answered ${statusCode}.`))));
    })
      .on("error", reject)
      .end(body);
  });
}
