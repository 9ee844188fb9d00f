import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { SECRETS, startWorkspace } from "../test-support.ts";

const channel = "planning";
const payloads = ({ requests }) => requests.map(({ body }) => JSON.parse(body));
const events = (receiver) => payloads(receiver).map(({ event }) => event);
const retries = ({ requests }) =>
  requests.map(({ headers }) => [headers.get("x-slack-retry-num"), headers.get("x-slack-retry-reason")]);
const yes = { type: "button", action_id: "a", value: "approve", text: { type: "plain_text", text: "Yes" } };
const blocks = [{ type: "actions", elements: [yes] }];

test("a message arrives signed, in Slack's envelope", async () => {
  const { slack, receiver } = await startWorkspace();
  const { ts, status } = await slack.say({ channel, text: "café & <b>" });
  const [{ headers, body }] = receiver.requests;
  const signed = `v0:${headers.get("x-slack-request-timestamp")}:${body}`;
  const digest = createHmac("sha256", SECRETS.signingSecret).update(signed).digest("hex");
  expect([status, headers.get("x-slack-signature")]).toEqual([200, `v0=${digest}`]);
  expect(JSON.parse(body)).toMatchObject({
    type: "event_callback",
    team_id: slack.team,
    authorizations: [{ user_id: slack.botUser }],
    event: {
      type: "message",
      user: "U0BOSS",
      text: "café &amp; &lt;b&gt;",
      ts,
      channel: slack.channelId(channel),
    },
  });
});

test.each(["", "1.000000"])("a reply to the missing thread %j lands in the channel", async (thread) => {
  const { slack, receiver } = await startWorkspace();
  await slack.say({ channel, text: "hi", thread });
  expect(events(receiver)[0]).not.toHaveProperty("thread_ts");
});

test("a mention arrives twice under two ids, except in a DM", async () => {
  const { slack, receiver } = await startWorkspace();
  await slack.say({ channel, text: "@router hi" });
  await slack.say({ channel: "dm", text: "@router hi" });
  expect(
    events(receiver)
      .map(({ type, channel }) => `${channel[0]} ${type}`)
      .sort(),
  ).toEqual(["C app_mention", "C message", "D message"]);
  expect(new Set(payloads(receiver).map(({ event_id }) => event_id)).size).toBe(3);
});

test("the app's own posts and updates echo back", async () => {
  const { client, receiver, channel } = await startWorkspace();
  const { ts } = await client.chat.postMessage({ channel, text: "old" });
  await expect.poll(() => events(receiver)).toMatchObject([{ ts, bot_id: expect.any(String) }]);
  await client.chat.update({ channel, ts, text: "new" });
  await expect
    .poll(() => events(receiver)[1])
    .toMatchObject({ subtype: "message_changed", message: { text: "new" } });
});

test("edits, reactions and deletions take Slack's shapes, and a thread outlives its first message", async () => {
  const { slack, receiver } = await startWorkspace();
  const { ts } = await slack.say({ channel, text: "old", deliver: false });
  const reply = await slack.say({ channel, text: "reply", thread: ts, deliver: false });
  await slack.edit({ channel, ts, text: "new" });
  await slack.react({ channel, ts, name: "+1" });
  await slack.react({ channel, ts, name: "+1" });
  await slack.react({ channel, ts, name: "+1", remove: true });
  await slack.remove({ channel, ts });
  await slack.remove({ channel, ts: reply.ts });
  expect(events(receiver)).toMatchObject([
    { subtype: "message_changed", message: { ts, text: "new" }, previous_message: { text: "old" } },
    { type: "reaction_added", reaction: "+1", user: "U0BOSS", item: { ts } },
    { type: "reaction_removed", reaction: "+1" },
    { subtype: "message_changed", message: { subtype: "tombstone" }, previous_message: { text: "new" } },
    { subtype: "message_deleted", deleted_ts: reply.ts, previous_message: { thread_ts: ts } },
  ]);
});

test("nothing is sent from #humans-only until the app is invited", async () => {
  const { slack, receiver } = await startWorkspace();
  expect(await slack.say({ channel: "humans-only", text: "@router private" })).toMatchObject({
    status: null,
  });
  await slack.invite("humans-only");
  await slack.say({ channel: "humans-only", text: "heard" });
  expect(events(receiver)).toMatchObject([
    { type: "member_joined_channel", user: slack.botUser },
    { text: "heard" },
  ]);
});

test("a refused event is retried three times under the same id; a refused press is not", async () => {
  const { slack, client, receiver } = await startWorkspace({ retryDelaysMs: [0, 5, 5] });
  const { ts } = await client.chat.postMessage({ channel: slack.channelId(channel), text: "card", blocks });
  await expect.poll(() => receiver.requests).toHaveLength(1);
  receiver.answer = () => new Response(null, { status: 503 });
  expect(await slack.press({ channel, ts, label: "Yes" })).toEqual({ ts, status: 503 });
  const [, press] = receiver.requests.splice(0);
  expect(JSON.parse(new URLSearchParams(press.body).get("payload"))).toMatchObject({
    type: "block_actions",
    container: { message_ts: ts },
    actions: [yes],
  });

  expect(await slack.say({ channel, text: "yes" })).toMatchObject({ status: 503 });
  await expect
    .poll(() => retries(receiver))
    .toEqual([[null, null], ...["1", "2", "3"].map((n) => [n, "http_error"])]);
  expect(new Set(receiver.requests.map(({ body }) => body)).size).toBe(1);
  await expect(slack.press({ channel, ts, label: "No" })).rejects.toThrow('no "No" button. It has: Yes.');
});

test("an app that takes over three seconds is tried again at once", async () => {
  const { slack, receiver } = await startWorkspace();
  receiver.answer = () => (receiver.requests.length === 1 ? new Promise(() => {}) : new Response());
  expect(await slack.say({ channel, text: "yes" })).toMatchObject({ status: 0 });
  await expect.poll(() => retries(receiver)[1]).toEqual(["1", "http_timeout"]);
});

test("an event reaches an app that starts late", async () => {
  let url: string | undefined;
  const { slack, receiver } = await startWorkspace({ eventsUrl: () => url });
  await slack.say({ channel, text: "early" });
  url = receiver.url;
  await expect.poll(() => retries(receiver)).toEqual([["1", "connection_failed"]]);
});
