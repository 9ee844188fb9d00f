import { expect, test } from "vitest";
import { startWorkspace } from "../slack/test-support.ts";

async function look(slack, query = {}) {
  const response = await fetch(
    `${slack.url}/office/view?${new URLSearchParams({ channel: "", limit: 50, ...query })}`,
  );
  let received = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    received += chunk;
    if (received.includes("\n\n")) return JSON.parse(/^data: (.*)$/m.exec(received)[1]);
  }
}

async function act(slack, body, headers = {}) {
  const text = typeof body === "string" ? body : JSON.stringify({ channel: "planning", ...body });
  const response = await fetch(`${slack.url}/office/acts`, { method: "POST", body: text, headers });
  return `${response.status} ${await response.text()}`;
}

test.each([
  ["**a** &lt;!channel>", "<p><strong>a</strong> &lt;!channel&gt;</p>"],
  ["`a &lt; b`", "<p><code>a &lt; b</code></p>"],
  ["```\n&lt;b>\n```", "<pre><code>&lt;b&gt;\n</code></pre>"],
  ["<img src=x>", "<p>&lt;img src=x&gt;</p>"],
  ["![a](https://example.com/a.png)", '<p>!<a href="https://example.com/a.png">a</a></p>'],
  ["[a](javascript:alert(1)) [b](/office/acts)", "<p>[a](javascript:alert(1)) [b](/office/acts)</p>"],
])("an agent's %j is drawn as %j", async (markdown_text, html) => {
  const { slack, client, channel } = await startWorkspace();
  await client.chat.postMessage({ channel, markdown_text });
  expect((await look(slack)).messages[0].html.trim()).toBe(html);
});

test.each([
  ["<b>&amp;</b>", "&lt;b&gt;&amp;amp;&lt;/b&gt;"],
  ["*a* _b_ `<c>` snake_case_name", "<strong>a</strong> <em>b</em> <code>&lt;c&gt;</code> snake_case_name"],
  ["@router #ops 👍🏽 ✅", "<mark>@router</mark> <mark>#ops</mark> 👍🏽 ✅"],
  [
    'https://example.com/?a&b="c',
    '<a href="https://example.com/?a&amp;b=&quot;c">https://example.com/?a&amp;b=&quot;c</a>',
  ],
])("a person's %j is drawn as %j and edited as it was typed", async (text, html) => {
  const { slack } = await startWorkspace();
  await act(slack, { act: "say", text });
  expect((await look(slack)).messages).toMatchObject([
    { html: `<div class="typed">${html}</div>`, typed: text },
  ]);
});

test("a link in Slack's own markup is drawn only if it is safe", async () => {
  const { slack, client, channel } = await startWorkspace();
  await client.chat.postMessage({ channel, text: "<javascript:alert(1)|a>" });
  expect((await look(slack)).messages[0].html).toBe('<div class="typed">a</div>');
});

test("a view holds the latest messages, and a link to a reply opens its thread", async () => {
  const { slack } = await startWorkspace();
  await slack.say({ channel: "ops", text: "earlier" });
  const { ts } = await slack.say({ channel: "ops", text: "first" });
  const reply = await slack.say({ channel: "ops", text: "second", thread: ts });
  const channel = slack.channelId("ops");
  expect(await look(slack, { channel, limit: 1 })).toMatchObject({
    hasEarlier: true,
    messages: [{ ts, replies: { count: 1, latest: { preview: "second" } } }],
  });
  expect(await look(slack, { channel, thread: reply.ts })).toMatchObject({
    thread: ts,
    messages: [{ ts }, { ts: reply.ts }],
  });
});

test("a failed delivery is shown on its message until a later one succeeds", async () => {
  const { slack, receiver } = await startWorkspace({ retryDelaysMs: [] });
  receiver.answer = () => new Response(null, { status: 503 });
  const { ts } = await slack.say({ channel: "planning", text: "yes" });
  expect((await look(slack)).messages[0].problem).toContain("the router answered 503");
  receiver.answer = () => new Response();
  await act(slack, { act: "edit", ts, text: "no" });
  expect((await look(slack)).messages[0].problem).toBeUndefined();
  receiver.answer = () => new Response(null, { status: 500 });
  expect(await act(slack, { act: "remove", ts })).toContain("the router answered 500");
});

test("bad requests are refused with their cause, and change nothing", async () => {
  const { slack } = await startWorkspace();
  const { ts } = await slack.say({ channel: "planning", text: "theirs", user: "U0OTHER" });
  expect(await act(slack, "{")).toMatch(/^400 .*not JSON/);
  expect(await act(slack, { act: "say", text: " " })).toMatch(/^400 .*empty/);
  expect(await act(slack, { act: "say", text: "x".repeat(40_001) })).toMatch(/^400 .*longer than 40000/);
  expect(await act(slack, { act: "remove", ts })).toMatch(/^409 .*only your own/);
  expect(await act(slack, { act: "press", ts: "1.000000", label: "Yes" })).toMatch(/^409 .*no message/);
  expect(await act(slack, { act: "say", text: "yes" }, { origin: "https://example.com" })).toMatch(/^403/);
  expect(await act(slack, { act: "say", text: "x".repeat(300_000) })).toMatch(/^413 .*too long/);
  expect(slack.messages("planning")).toMatchObject([{ text: "theirs" }]);
});

test("the page and its libraries come from this server, under a policy that allows no other", async () => {
  const { slack } = await startWorkspace();
  const page = await fetch(`${slack.url}/archives/C0OPS/p1700000000000000`);
  expect(page.headers.get("content-security-policy")).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  for (const [, path] of (await page.text()).matchAll(/"(\/(?:page|libraries)\/[^"]+)"/g)) {
    const file = await fetch(slack.url + path);
    expect([path, file.status, (await file.text()).length > 0]).toEqual([path, 200, true]);
  }
  expect((await fetch(`${slack.url}/page/..%2Findex.ts`)).status).toBe(404);
});
