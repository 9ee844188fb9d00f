import { Reading, SMALL_MODEL } from "@agent-os/core";
import Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { afterAll, expect, test } from "vitest";
import { startModelStandIn } from "../index.ts";

const model = await startModelStandIn({ apiKey: "dummy-key" });
const client = new Anthropic({ apiKey: "dummy-key", authToken: null, baseURL: model.url, maxRetries: 0 });
afterAll(model.close);

const agents = [
  { id: "ben", name: "Ben", role: "Reviewer" },
  { id: "bob", name: "Bob", role: "Builder" },
  { id: "kai", name: "Kai", role: "Design and spec" },
  { id: "lee", name: "Lee", role: "Invoices and tax" },
  { id: "steph", name: "Steph", role: "Product" },
];
const PROPOSAL = { title: "A tip splitter", status: "proposed", assignee: null };

async function read(message, task) {
  const { parsed_output } = await client.messages.parse({
    model: SMALL_MODEL,
    max_tokens: 2_048,
    messages: [{ role: "user", content: JSON.stringify({ agents, task, message }) }],
    output_config: { format: zodOutputFormat(Reading) },
  });
  return Object.values(parsed_output).filter(Boolean).join(" ");
}

test.each([
  ["Love it, let’s do this", "approve"],
  ["sounds great, give it to Kai", "approve kai"],
  ["I think Bob should take this one", "route bob"],
  ["honestly a bad idea", "reject"],
  ["let's just scrap it", "cancel"],
  ["you can call it done", "done"],
  ["give it another go", "retry"],
  ["let's revisit this next week", "defer next week"],
  ["this is really urgent", "priority 1"],
  ["how are things going?", "status"],
  ["please pause Kai for a bit", "pause kai"],
])("about a task, “%s” is %s", async (message, expected) => {
  expect(await read(message, PROPOSAL)).toBe(expected);
});

test.each([
  "yes but not until the price is fixed",
  "don’t approve",
  "DONT cancel it",
  "no problem",
  "go ahead if it is free",
  "go ahead tomorrow",
  "should we approve this?",
  "sounds good, add a dark mode",
  "looks good, nah scrap it",
  "give it to Kai or Bob",
  "what does Kai think",
  "let me ask Kai",
  "drop the second screen",
  "pause the animation",
  "pause all the animations",
  "how do we make money",
  "yesterday's was better",
  "I doubt they would approve",
  "hardly urgent",
])("about a task, “%s” is only a comment", async (message) => {
  expect(await read(message, PROPOSAL)).toBe("comment");
});

test.each([
  ["fix the broken login", "request bob"],
  ["review the design of the login page", "request ben"],
  ["we need a spec for search", "request kai"],
  ["any ideas for next month?", "request steph"],
  ["chase last month's invoices", "request lee"],
  ["can Kai fix the header", "request kai"],
  ["write a welcome email", "request steph"],
  ["stop everything for now", "pause"],
  ["thanks all!", "none"],
  ["don't deploy today", "none"],
  ["lovely weather today", "none"],
])("about no task, “%s” is %s", async (message, expected) => {
  expect(await read(message, null)).toBe(expected);
});
