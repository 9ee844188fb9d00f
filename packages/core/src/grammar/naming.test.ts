import { describe, expect, test } from "vitest";
import { parse, phrases, teamOf } from "./parse.fixture.ts";

const unknown = (typed: string, nearest: string) => ({
  type: "unclear",
  question: `I know no agent called “${typed}”. The nearest name is **${nearest}**. Say it again with the right name, or say \`who\` for the team.`,
});

describe("telling an agent", () => {
  test.each(
    phrases(`Kai: do X | kai:do X | @kai do X | @Kai: do X | @kai, do X | Kai, do X | hey Kai, do X | *Kai:* do X
      *Kai*: do X | \`Kai: do X\` | @router Kai: do X`),
  )("%j", (text) => {
    expect(parse(text)).toEqual({ type: "tell", agent: "kai", text: "do X" });
  });

  test.each([
    ["Kai:\nDraft it.\n\n- *Short*\n- No jargon", "kai", "Draft it.\n\n- *Short*\n- No jargon"],
    ["Kai: reject duplicate signups", "kai", "reject duplicate signups"],
    ["Sam Lee: do X", "sam-lee", "do X"],
    ["@sam-ortiz do X", "sam-ortiz", "do X"],
    ["@Sam Ortiz do X", "sam-ortiz", "do X"],
    ["Zoë Ångström: do X", "finance", "do X"],
    ["zoe, do X", "finance", "do X"],
    ["Zoe\u0308: do X", "finance", "do X"],
    ["finance: do X", "finance", "do X"],
    ["李明：写一份报告", "research", "写一份报告"],
  ])("%j reaches %s", (said, agent, text) => {
    expect(parse(said)).toEqual({ type: "tell", agent, text });
  });

  test.each(phrases("@kai | Kai: | @kai?"))("%j lacks a request", (text) => {
    const question = "What should Kai do? Put it after the name, in one message.";
    expect(parse(text)).toEqual({ type: "unclear", question });
  });

  test("thanking an agent starts no task", () => {
    expect(parse("@kai great work, thanks!")).toEqual({ type: "thanks" });
  });

  test.each(
    phrases(`https://example.com/a | kai://open | mailto:kai | 9:30: standup | kai@example.com | @types/node is old
      @kai's idea is good | @here lunch | Kai is slow | Kai :+1: | Kai, Bob and Ben agree | Well, do X
      one more thing: do X | urgent: the site is down`),
  )("%j names nobody, in a thread or out of one", (text) => {
    expect(parse(text)).toEqual({ type: "prose" });
    expect(parse(text, { inTaskThread: false })).toEqual({ type: "prose" });
  });
});

describe("a name that picks out no single agent", () => {
  test.each([
    ["@zed do X", "zed", "Ben"],
    ["route to Zed", "Zed", "Ben"],
    ["yes, give it to Stef, p1", "Stef", "Steph"],
    ["yes @zed", "zed", "Ben"],
    ["Kia: do X", "Kia", "Kai"],
    ["send it to Bobb", "Bobb", "Bob"],
    ["pause kia", "kia", "Kai"],
    ["who is Kia?", "Kia", "Kai"],
  ])("%j suggests the nearest", (text, typed, nearest) => {
    expect(parse(text)).toMatchObject(unknown(typed, nearest));
  });

  test("a word before a colon is a heading in a thread and a name elsewhere", () => {
    expect(parse("Note: use blue")).toEqual({ type: "prose" });
    expect(parse("Job: use blue")).toEqual({ type: "prose" });
    expect(parse("Zed: do X", { inTaskThread: false })).toEqual(unknown("Zed", "Ben"));
  });

  test.each(phrases("Sam: do X | route to Sam | yes, Sam | pause Sam | who Sam"))("%j lists both", (text) => {
    const question =
      "“Sam” could be **Sam Lee** (sam-lee) or **Sam Ortiz** (sam-ortiz). Say it again with the name in brackets.";
    expect(parse(text)).toMatchObject({ type: "unclear", question });
  });

  test("an id settles it between namesakes", () => {
    const agents = teamOf({ kai: "Kai", "kai-2": "Kai" });
    expect(parse("Kai: do X", { agents })).toMatchObject({ agent: "kai" });
    expect(parse("kai-2: do X", { agents })).toMatchObject({ agent: "kai-2" });
  });

  test("markup in a name stays text", () => {
    expect(parse("@kia do X", { agents: teamOf({ kai: "Kai *[x]*" }) })).toEqual(
      unknown("kia", "Kai \\*\\[x\\]\\*"),
    );
  });

  test("a company with no agents has no name to suggest", () => {
    const question =
      "I know no agent called “kai”. Say it again with the right name, or say `who` for the team.";
    expect(parse("@kai do X", { agents: [] })).toEqual({ type: "unclear", question });
  });
});
