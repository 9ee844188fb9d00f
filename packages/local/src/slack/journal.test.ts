import { appendFileSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startWorkspace } from "./test-support.ts";

function newStateFile() {
  const folder = mkdtempSync(join(tmpdir(), "office-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "office.jsonl");
}

test("the workspace comes back from a file that was never closed and ends in half a line", async () => {
  const [first, stateFile] = [newStateFile(), newStateFile()];
  const { slack, client, channel } = await startWorkspace({ stateFile: first });
  const { ts } = await client.chat.postMessage({ channel, markdown_text: "café", username: "Kai" });
  const kept = await slack.say({ channel: "planning", text: "old", thread: ts });
  await slack.edit({ channel: "planning", ts: kept.ts, text: "new" });
  await slack.react({ channel: "planning", ts, name: "+1" });
  await slack.remove({ channel: "planning", ...(await slack.say({ channel: "planning", text: "gone" })) });
  await slack.invite("humans-only");
  copyFileSync(first, stateFile);
  appendFileSync(stateFile, '{"channel":"planning","put":{"te');

  const second = await startWorkspace({ stateFile });
  expect(second.slack.messages("planning")).toEqual(slack.messages("planning"));
  expect(second.slack.isMember("humans-only")).toBe(true);
  await second.slack.say({ channel: "planning", text: "later", thread: ts });
  await second.slack.close();

  const third = await startWorkspace({ stateFile });
  const { messages } = await third.client.conversations.replies({ channel, ts });
  expect(messages.map(({ text }) => text)).toEqual(["", "new", "later"]);
});

test("a damaged line is named", async () => {
  const stateFile = newStateFile();
  writeFileSync(stateFile, '{"channel":"ops","isMember":false}\r\n\r\nnonsense\r\n');
  await expect(startWorkspace({ stateFile })).rejects.toThrow(`Line 3 of ${stateFile} is damaged`);
});
