import { WebClient } from "@slack/web-api";
import { Hono } from "hono";
import { onTestFinished } from "vitest";
import { listen } from "../listen.ts";
import { type SlackStandIn, type SlackStandInOptions, startSlackStandIn } from "./index.ts";
import { SILENT } from "./silent-logger.ts";

export const SECRETS = { signingSecret: "dummy-secret", botToken: "xoxb-dummy", appToken: "xapp-dummy" };

export interface Receiver {
  url: string;
  requests: { headers: Headers; body: string }[];
  answer(): Response | Promise<Response>;
}

/** An app's endpoint that records what it is sent. Replace `answer` to make it fail. */
export async function startReceiver(): Promise<Receiver> {
  const app = new Hono().post("/", async ({ req }) => {
    receiver.requests.push({ headers: req.raw.headers, body: await req.text() });
    return receiver.answer();
  });
  const { url, close } = await listen(app);
  onTestFinished(close);
  const receiver: Receiver = { url, requests: [], answer: () => new Response() };
  return receiver;
}

export function clientOf({ apiUrl }: SlackStandIn, token: string | undefined): WebClient {
  const options = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true, logger: SILENT };
  return new WebClient(token, { slackApiUrl: apiUrl, ...options });
}

export async function startWorkspace(
  options: Partial<SlackStandInOptions> = {},
): Promise<{ slack: SlackStandIn; client: WebClient; receiver: Receiver; channel: string }> {
  const receiver = await startReceiver();
  const eventsUrl = (): string => receiver.url;
  const slack = await startSlackStandIn({ ...SECRETS, orchestrator: "U0BOSS", eventsUrl, ...options });
  onTestFinished(slack.close);
  return { slack, receiver, client: clientOf(slack, SECRETS.botToken), channel: slack.channelId("planning") };
}
