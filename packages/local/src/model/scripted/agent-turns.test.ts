import { LIMITS, TOOL_NAMES } from "@agent-os/core";
import Anthropic from "@anthropic-ai/sdk";
import { afterAll, describe, expect, test } from "vitest";
import { startModelStandIn } from "../index.ts";

const model = await startModelStandIn({ apiKey: "dummy-key" });
const client = new Anthropic({ apiKey: "dummy-key", authToken: null, baseURL: model.url, maxRetries: 0 });
afterAll(model.close);

const TEAM = { Steph: "Product", Kai: "Design and spec", Bob: "Builder", Ben: "Code reviewer", Zoë: "Legal" };
const NOTE = /\n\n_Scripted[^_]*_$/;
const tag = (name, text, attributes = "") => `<${name}${attributes}>\n${text}\n</${name}>`;
const said = (text) => tag("input", text, ' from="orchestrator"');
const asked = (text) => ({ title: text, body: text });

/** A run's requests, with the tags of an agent's prompt. `answers` are what its tool calls get, in turn. */
async function run(name, situation = {}, ...answers) {
  const { title = "A tip splitter", body = "Split a bill at the table.\n\n**Why:** nobody likes sums." } =
    situation;
  const { from = "orchestrator", history = [], inputs = [], approved = true, tools = TOOL_NAMES } = situation;
  const team = Object.entries(TEAM).map(([who, role]) => `- ${who.toLowerCase()}: ${who}, ${role}`);
  const system = [
    tag("team", team.join("\n")),
    tag("decision", "Every tool is free.", ' path="decisions/1.md" title="No \\"Pro\\" pricing"'),
    tag("procedural_memory", `You are ${name} (${name.toLowerCase()}), ${TEAM[name]}.`),
  ].join("\n");
  const events = history.map((text) =>
    tag("event", text, ` type="${situation.type ?? "task.finished"}" by="Kai"`),
  );
  const working = [
    tag("task", body, ` id="T-7" title=${JSON.stringify(title)} from="${from}"`),
    ...inputs.map(said),
    approved ? "The task is approved. Do it." : "This is your proposal, and it is not approved.",
  ];
  const messages = [
    { role: "user", content: [...events, tag("working_memory", working.join("\n"))].join("\n") },
  ];
  const offered = tools.map((tool) => ({ name: tool, input_schema: { type: "object" } }));
  const calls = [];
  for (const answer of [...answers, null]) {
    const request = { model: "claude-sonnet-5-6", max_tokens: 16_000, system, tools: offered, messages };
    const { content } = await client.messages.stream(request).finalMessage();
    const { id, name: tool, input, text } = content.at(-1);
    calls.push({ tool, text, ...input });
    const { ok, error, heard } = answer ?? {};
    const result = { type: "tool_result", tool_use_id: id, content: ok ?? error, is_error: Boolean(error) };
    const news = heard ? [{ type: "text", text: said(heard) }] : [];
    messages.push({ role: "assistant", content }, { role: "user", content: [result, ...news] });
  }
  return calls;
}
const resultOf = async (...given) => (await run(...given)).at(-1).result;
const spec = await resultOf("Kai");
const replyTo = (input, history = [spec]) => resultOf("Kai", { history, inputs: [input] });

describe("a first result", () => {
  test.each([
    ["Steph", "Brief"],
    ["Kai", "Spec"],
    ["Bob", "Build plan"],
    ["Ben", "Review checklist"],
    ["Zoë", "Plan"],
  ])(
    "from %s is a %s in the task's words, which claims no work and says it is scripted",
    async (name, kind) => {
      const result = await resultOf(name);
      expect(result.split("\n")[0]).toBe(`**${kind}: A tip splitter**`);
      expect(result).toContain("- Split a bill at the table.\n- Why: nobody likes sums.");
      expect(result).not.toMatch(/\b(?:ran|built|checked|tested|verified|passed|shipped)\b/i);
      expect(result).toMatch(NOTE);
    },
  );

  test("names a decision only when it shares words with the task", async () => {
    expect(await resultOf("Kai", asked("List our prices"))).toContain('“No "Pro" pricing”');
    expect(spec).not.toContain("Decision");
  });

  test.each([
    "",
    "🎉",
    "日本語のタスク",
    "```\ncode",
    "?".repeat(39_999).concat("a"),
    "- a\r\n".repeat(8_000),
  ])("stays short for an odd task or input (%#)", async (text) => {
    const task = { title: text.slice(0, 200) || "*_[", body: text };
    for (const situation of [
      task,
      { ...task, inputs: [text] },
      { ...task, inputs: [text], approved: false },
    ]) {
      const result = await resultOf("Bob", situation);
      expect(result).toMatch(NOTE);
      expect(result).not.toMatch(/undefined|false/);
      expect(result.length).toBeLessThan(LIMITS.cardBodyCharacters);
    }
  });

  test("is plain text when finish is not offered", async () => {
    expect(await run("Kai", { tools: [] })).toEqual([{ text: spec }]);
  });
});

describe("input", () => {
  test("“make it shorter” shortens the last result, more than once, keeping its title and a point", async () => {
    const history = [spec];
    for (const input of ["make it shorter", "Too long! Can you trim it?"]) {
      const result = await replyTo(input, history);
      expect(result.length).toBeLessThan(history.at(-1).length);
      expect(result).toMatch(/^\*\*Spec: A tip splitter\*\*\n\n(- )?Split a bill/);
      history.push(result);
    }
    expect(history[1].length).toBeLessThan(spec.length * 0.6);
  });

  test("a result that the script did not write is shortened too", async () => {
    const prose = "Open with the total. Then list each guest. ".repeat(20);
    const result = await replyTo("shorter", [prose]);
    expect(result).toContain("Open with the total.");
    expect(result.length).toBeLessThan(prose.length * 0.7);
  });

  test.each([
    ["Could you add a dark mode?", "- Add a dark mode.", "Could you"],
    ["remove the flow section", "**Done when**", "**Flow**"],
    ["change phone to tablet", "made for a tablet", "made for a phone"],
    ["more detail please", "**In more detail**", "undefined"],
    ["don't make it shorter", "**Done when**", "undefined"],
  ])("“%s” revises it", async (input, present, absent) => {
    const result = await replyTo(input);
    expect(result).toContain(present);
    expect(result).not.toContain(absent);
    expect(result.match(/Scripted/g)).toHaveLength(1);
  });

  test("a question is answered, and the answer is not taken for the result", async () => {
    const answer = await replyTo("why one screen?");
    expect(answer).toMatch(/^> why one screen\?\n\n.*One screen, made for a phone/);
    expect(await replyTo("shorter", [spec, answer])).toBe(await replyTo("shorter"));
  });

  test.each([
    ["why?", "Nobody likes sums."],
    ["what will it cost?", "no figure"],
    ["hand it to Bob", "route to Bob"],
  ])("“%s” on a proposal gets an answer and no work", async (input, words) => {
    const result = await resultOf("Steph", { from: "Steph", approved: false, inputs: [input] });
    expect(result).toContain(words);
    expect(result).toContain("Nothing starts until you approve T-7.");
    expect(result).not.toContain("**Brief");
  });

  test("that arrives mid-run is in the result", async () => {
    const answer = { error: "Nothing was posted: new input has arrived.", heard: "add a tax field" };
    expect(await resultOf("Kai", {}, answer)).toContain("- Add a tax field.");
  });
});

describe("tools", () => {
  test.each([
    ["Propose a tool that converts CSV", "A tool that converts CSV"],
    ["any ideas for onboarding?", "A one-week experiment for onboarding"],
    ["give me an idea", expect.stringMatching(/^A \w+/)],
  ])("“%s” makes one proposal and says where it is", async (text, title) => {
    expect(await run("Steph", asked(text), { ok: "Proposed as T-8." })).toMatchObject([
      { tool: "propose", title, assignee: "kai", body: expect.stringMatching(NOTE) },
      { tool: "finish", result: expect.stringContaining("T-8") },
    ]);
  });

  test.each(["hand it to Bob", "Looks good. Pass this over to @bob!", "hand off to BOB"])(
    "“%s” hands off",
    async (text) => {
      expect(await run("Kai", { inputs: [text] })).toMatchObject([{ tool: "hand_off", to: "bob" }]);
    },
  );

  test.each([
    asked("Spec the idea board"),
    asked("Don’t propose anything, just summarise"),
    asked("don't hand it to Bob"),
    asked("hand it to Bobby"),
    asked("hand it to Kai"),
    { ...asked("hand it to Bob"), history: ["Yours"], type: "task.handed_off" },
    { ...asked("Propose a date to each guest"), from: "Steph" },
  ])("%j just finishes", async (situation) => {
    expect(await run("Kai", situation)).toMatchObject([{ tool: "finish", outcome: "done" }]);
  });

  test("a tool that is not offered, or that fails, is owned up to", async () => {
    expect(await run("Ben", { ...asked("propose a CSV viewer"), tools: ["finish"] })).toMatchObject([
      { outcome: "partial", result: expect.stringMatching(/does not give me `propose`[\s\S]*CSV viewer/) },
    ]);
    expect(
      await run("Kai", asked("hand it to Bob"), { error: "It has changed hands 6 times." }),
    ).toMatchObject([
      { tool: "hand_off" },
      { tool: "finish", outcome: "partial", result: expect.stringContaining("6 times") },
    ]);
  });

  test("a call that a pause stopped is made again", async () => {
    const calls = await run("Kai", asked("hand it to Bob"), { error: "You were paused: do it again." });
    expect(calls.map(({ tool }) => tool)).toEqual(["hand_off", "hand_off"]);
  });
});
