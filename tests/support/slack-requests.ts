import { createHmac, randomUUID } from "node:crypto";

export const ORCHESTRATOR = "U0FOUNDER";

/** Posts a body to the router, signed as Slack signs it. */
export function postSigned({ url, signingSecret }, body, options = {}) {
  const {
    timestamp = Math.floor(Date.now() / 1000),
    secret = signingSecret,
    type = "application/json",
  } = options;
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const signature = createHmac("sha256", secret).update(`v0:${timestamp}:${text}`).digest("hex");
  return fetch(`${url}/slack/events`, {
    method: "POST",
    headers: {
      "content-type": type,
      "x-slack-request-timestamp": `${timestamp}`,
      "x-slack-signature": `v0=${signature}`,
    },
    body: text,
  });
}

export function postForm(company, fields) {
  return postSigned(company, `${new URLSearchParams(fields)}`, { type: "application/x-www-form-urlencoded" });
}

export function envelope({ slack }, event, more = {}) {
  const authorizations = [{ team_id: slack.team, user_id: slack.botUser, is_bot: true }];
  return {
    type: "event_callback",
    team_id: slack.team,
    event_id: `Ev${randomUUID()}`,
    authorizations,
    event,
    ...more,
  };
}

let sequence = 0;

/** A Slack timestamp that no other call returns. */
export function timestampAt(milliseconds = Date.now()) {
  return `${(milliseconds / 1000).toFixed(3)}${`${sequence++ % 1000}`.padStart(3, "0")}`;
}

/** The event for a reply in a task's thread. */
export function replyEvent(task, text, more = {}) {
  const { channel, ts } = task.thread;
  return { type: "message", user: ORCHESTRATOR, channel, thread_ts: ts, ts: timestampAt(), text, ...more };
}
