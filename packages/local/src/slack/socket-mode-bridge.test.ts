import { createHmac } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { postSigned } from "./events/post-signed.ts";
import { startSocketModeBridge } from "./socket-mode-bridge.ts";
import { SECRETS, startReceiver, startWorkspace } from "./test-support.ts";

const channel = "planning";
const signingSecret = "the-router's-own";

async function startBridged(appToken = SECRETS.appToken) {
  const [workspace, router, errors] = [await startWorkspace(), await startReceiver(), []];
  const onError = ({ message }) => errors.push(message);
  const { apiUrl } = workspace.slack;
  const bridge = await startSocketModeBridge({
    appToken,
    apiUrl,
    signingSecret,
    eventsUrl: router.url,
    onError,
  });
  onTestFinished(bridge.close);
  return { ...workspace, bridge, router, errors };
}

test("while a socket is open, events go through it to the router, signed with the router's secret", async () => {
  const { slack, router, receiver, errors } = await startBridged();
  expect(await slack.say({ channel, text: "yes" })).toMatchObject({ status: 200 });
  const [{ headers, body }] = router.requests;
  const signed = `v0:${headers.get("x-slack-request-timestamp")}:${body}`;
  expect(headers.get("x-slack-signature")).toBe(
    `v0=${createHmac("sha256", signingSecret).update(signed).digest("hex")}`,
  );
  expect(JSON.parse(body)).toMatchObject({ type: "event_callback", event: { text: "yes" } });
  expect([receiver.requests, errors]).toEqual([[], []]);
});

test("a press arrives as JSON inside a form, and a slash command as a form", async () => {
  const { slack, client, router } = await startBridged();
  const elements = [{ type: "button", value: "a&b", text: { type: "plain_text", text: "Yes" } }];
  const card = { channel: slack.channelId(channel), text: "card", blocks: [{ type: "actions", elements }] };
  await slack.press({ channel, ts: (await client.chat.postMessage(card)).ts, label: "Yes" });
  await postSigned(router.url, signingSecret, { type: "slash_commands", payload: { text: "a&b" } });
  const [press, command] = router.requests
    .filter(({ headers }) => headers.get("content-type") === "application/x-www-form-urlencoded")
    .map(({ body }) => new URLSearchParams(body));
  expect(JSON.parse(press.get("payload")).actions).toMatchObject(elements);
  expect(command.get("text")).toBe("a&b");
});

test("what the router refuses is not acknowledged, so Slack sends it again", async () => {
  const { slack, router, errors } = await startBridged();
  router.answer = () => new Response("No database.", { status: router.requests.length === 1 ? 503 : 200 });
  expect(await slack.say({ channel, text: "yes" })).toMatchObject({ status: 0 });
  await expect.poll(() => router.requests[1]?.headers.get("x-slack-retry-num")).toBe("1");
  expect(errors).toEqual([expect.stringContaining("503 No database.")]);
});

test.each([
  ["xapp-wrong", "invalid_auth"],
  [SECRETS.botToken, "not_allowed_token_type"],
])("the token %s is refused by name", async (token, code) => {
  await expect(startBridged(token)).rejects.toThrow(`Slack refused SLACK_APP_TOKEN (${code})`);
});

test("the bridge reports an outage and connects again when Slack is back", async () => {
  const { slack, router, errors } = await startBridged();
  await slack.close();
  await expect.poll(() => errors[0], { timeout: 10_000 }).toContain("Could not connect to Slack");
  const back = await startWorkspace({ port: Number(new URL(slack.url).port) });
  const heard = () => back.slack.say({ channel, text: "there?" }).then(() => router.requests.length);
  await expect.poll(heard, { timeout: 10_000 }).toBe(1);
});
