import { Hopeless, Outage, Postponed } from "@agent-os/core";
import { afterEach, expect, test, vi } from "vitest";
import { slackClient } from "./client.ts";
import { downloadFile, shareFile } from "./files.ts";

afterEach(() => vi.unstubAllGlobals());

const ADDRESS = "https://files.slack.com/files-pri/T1-F1/a.png";
const redirect = (location) => new Response(null, { status: 302, headers: { location } });

/** Answers every request in memory, and lists those that are not for the Web API. */
function slackWith(api, ...answers) {
  const asked = [];
  vi.stubGlobal("fetch", async (url) => {
    const [, method] = String(url).split("https://slack.com/api/");
    if (method) return Response.json({ ok: true, ...api[method] });
    asked.push(String(url));
    return answers.shift();
  });
  return { client: slackClient("dummy", undefined), asked };
}

const describing = (url_private) => ({ "files.info": { file: { url_private, mimetype: "image/png" } } });

test.each([
  "https://docs.example/a",
  "https://files.slack.com.example/a",
  "https://files.slack.com@docs.example/a",
  "http://files.slack.com/a",
])("the token is not sent to %s, directly or by a redirect", async (url) => {
  const direct = slackWith(describing(url));
  await expect(downloadFile(direct.client, "F1")).rejects.toThrow(Hopeless);
  const redirected = slackWith(describing(ADDRESS), redirect(url));
  await expect(downloadFile(redirected.client, "F1")).rejects.toThrow(Hopeless);
  expect([direct.asked, redirected.asked]).toEqual([[], [ADDRESS]]);
});

test("a redirect among Slack's file hosts is followed", async () => {
  const moved = redirect("https://files-origin.slack.com/a");
  const { client } = slackWith(describing(ADDRESS), moved, new Response(new Uint8Array([1, 2])));
  expect(await downloadFile(client, "F1")).toEqual(new Uint8Array([1, 2]));
});

test.each([
  ["a sign-in page", new Response("<html>", { headers: { "content-type": "text/html" } }), "files:read"],
  ["more than was announced", new Response(new Uint8Array(20_000_001)), "over the limit"],
  ["a server error", new Response("", { status: 503 }), Outage],
])("%s is not taken for the file", async (_, answer, error) => {
  await expect(downloadFile(slackWith(describing(ADDRESS), answer).client, "F1")).rejects.toThrow(error);
});

test("an upload that may still be shared is waited for, and only then made again", async () => {
  const api = {
    "conversations.replies": { messages: [] },
    "files.getUploadURLExternal": { file_id: "F2", upload_url: "https://files.slack.com/upload/v1/2" },
  };
  const { client, asked } = slackWith(api, new Response("OK"));
  const record = vi.fn();
  const thread = { team: "T1", channel: "C1", ts: "1.000001" };
  const share = { thread, name: "a.md", title: "a.md", bytes: new Uint8Array(1), earlier: "F1", record };
  await expect(shareFile(client, { ...share, unsureForMs: 1_000 })).rejects.toThrow(Postponed);
  expect(asked).toEqual([]);
  await shareFile(client, { ...share, unsureForMs: 31_000 });
  expect(record.mock.calls).toEqual([["F2"]]);
});
