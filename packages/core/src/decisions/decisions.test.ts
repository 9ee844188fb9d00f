import { expect, test } from "vitest";
import { decisionNumber, isMarkdownIn, nextDecisionPath, parseDecisionCommand } from "./index.ts";

test.each([
  ["Decide : no Pro tier\nEver", { type: "decide", words: "no Pro tier\nEver" }],
  ["lock this.", { type: "lock", words: "" }],
  ["lock this: euros", { type: "lock", words: "euros" }],
  ["supersede #0004: euros", { type: "supersede", reference: "0004", words: "euros" }],
  ["revoke decision 4 because it is old", { type: "revoke", reference: "4", reason: "it is old" }],
  ["revoke 20200926-x.md", { type: "revoke", reference: "20200926-x.md", reason: "" }],
  ["Decisions?", { type: "list" }],
  ["search decisions for pricing", { type: "search", query: "pricing" }],
  ["decision 4", { type: "show", reference: "4" }],
])("%j is a command", (text, command) => {
  expect(parseDecisionCommand(text)).toEqual(command);
});

test.each([
  "you decide: blue or red",
  "decide which is best",
  "lock this?",
  "lock this file while you edit",
  "revoke 4 API keys",
  "revoke 4, 5",
  "revoke 4?",
])("%j is not", (text) => {
  expect(parseDecisionCommand(text)).toBeNull();
});

test("a record's number is in its name, unless that is a date", () => {
  const names = [
    "0004-x",
    "adr-029-x",
    "ADR7",
    "ODH-ADR-MR-0001-x",
    "20200926-x",
    "2020-09-26-x",
    "use-x",
    "use-http-2",
    "use-java-17-lts",
  ];
  expect(names.map((name) => decisionNumber(`decisions/${name}.md`))).toEqual([
    4,
    29,
    7,
    1,
    null,
    null,
    null,
    null,
    null,
  ]);
});

test("a new record takes the next number, whatever its title", () => {
  const paths = ["decisions/old/0009-x.md", "decisions/20200926-x.md", "knowledge/0050-x.md"];
  const titles = ["Café isn't ../free", "价格", "10 20 30 rule", "10 20 30 40"];
  const named = titles.map((title) => nextDecisionPath(paths, title));
  expect(named.slice(0, 2)).toEqual(["decisions/0010-cafe-isnt-free.md", "decisions/0010-decision.md"]);
  expect(named.map(decisionNumber)).toEqual([10, 10, 10, 10]);
});

test("only plainly named Markdown is inside a folder", () => {
  expect(isMarkdownIn("agents/kai", "agents/kai/notes/SKILL.md")).toBe(true);
  const outside = [
    "agents/kai2/a.md",
    "agents/kai/../bob/a.md",
    "agents/kai/a.sh",
    "agents/kai/.git/a.md",
    "agents/kai//a.md",
    "agents/kai/a\\b.md",
  ];
  expect(outside.filter((path) => isMarkdownIn("agents/kai", path))).toEqual([]);
});
