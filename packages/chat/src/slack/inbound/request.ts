import { isValidSlackRequest } from "@slack/bolt";
import { z } from "zod";

const REPLAY_WINDOW_SECONDS = 5 * 60;

/** Says why a request cannot be from Slack, or null if it is. */
export function signatureProblem(signingSecret: string, headers: Headers, body: string): string | null {
  const signature = headers.get("x-slack-signature");
  const timestamp = Number(headers.get("x-slack-request-timestamp") ?? Number.NaN);
  if (!signature || !Number.isInteger(timestamp)) {
    return "The X-Slack-Signature or X-Slack-Request-Timestamp header is missing. Sign the request as Slack does.";
  }
  // Bolt checks only the past.
  if (Math.abs(Date.now() / 1000 - timestamp) > REPLAY_WINDOW_SECONDS) {
    return "The request's timestamp is stale: more than 5 minutes from now. Sign it again, or check the sender's clock.";
  }
  const signed = { "x-slack-signature": signature, "x-slack-request-timestamp": timestamp };
  return isValidSlackRequest({ signingSecret, body, headers: signed })
    ? null
    : "The Slack signature is wrong. Check that SLACK_SIGNING_SECRET is this app's signing secret.";
}

const Payload = z.record(z.string(), z.unknown());

/** Events come as JSON, interactions as JSON inside a form, and slash commands as a form. */
export function parseBody(headers: Headers, body: string): Record<string, unknown> {
  if (!headers.get("content-type")?.startsWith("application/x-www-form-urlencoded")) {
    return Payload.parse(JSON.parse(body));
  }
  const form = Object.fromEntries(new URLSearchParams(body));
  return form.payload ? Payload.parse(JSON.parse(form.payload)) : form;
}
