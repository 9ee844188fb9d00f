import { expect, test } from "vitest";
import { SlackMessage, toMessage } from "./to-message.ts";

const listener = { team: "T1", botUser: "UBOT", orchestrators: ["U1"] };
const typed = (fields) =>
  toMessage(listener, "C1", SlackMessage.parse({ user: "U1", ts: "1.0", ...fields })).text;

test.each([
  ["<@UBOT> status", "status"],
  ["a &amp;lt; b &lt; c", "a &lt; b < c"],
  [
    "see <http://example.com|example.com>, or <https://example.com/a|the page>",
    "see example.com, or the page (https://example.com/a)",
  ],
  ["<mailto:a@example.com|a@example.com> <!here>", "a@example.com @here"],
])("“%s” was typed as “%s”", (text, words) => {
  expect(typed({ text })).toBe(words);
});

test("emoji come back as they were typed, and colons that are no emoji stay", () => {
  const elements = [
    { type: "emoji", name: "smile", unicode: "1f604" },
    { type: "emoji", name: "+1", unicode: "1f44d-1f3fc", skin_tone: 3 },
  ];
  const blocks = [{ type: "rich_text", elements: [{ type: "rich_text_section", elements }] }];
  expect(typed({ text: "send: 9:30:00 :smile: :+1::skin-tone-3: :ours:", blocks })).toBe(
    "send: 9:30:00 😄 👍🏼 :ours:",
  );
});
