import { expect, test } from "vitest";
import { mostAlike } from "./resemblance.ts";
import { essenceOf, isCorrection, parseMemoryCommand } from "./words.ts";

test.each([
  ["Remember: we bill in euros", { type: "remember", text: "we bill in euros" }],
  [
    "please remember that Stripe pays out on Mondays.",
    { type: "remember", text: "Stripe pays out on Mondays." },
  ],
  ["What do we know about refunds?", { type: "recall", query: "refunds" }],
  ["Forget that!", { type: "forget", memory: null }],
  ["forget m-12", { type: "forget", memory: 12 }],
  ["context kai T-42", { type: "context", agent: "kai", task: 42 }],
  ["context T-42", { type: "context", agent: null, task: 42 }],
  ["Always", { type: "scope", scope: "always", ref: null }],
  ["remember to add a logo", null],
  ["remember the old design?", null],
  ["forget that idea and start again", null],
  ["always use blue", null],
])("“%s” is %j", (text, command) => {
  expect(parseMemoryCommand(text)).toEqual(command);
});

test.each([
  ["make it shorter", true, true],
  ["why did you pick blue?", true, false],
  ["add a logo too", false, false],
  ["no, use blue", false, true],
  ["use metric instead", false, true],
])("“%s”, after a result: %s, is a correction: %s", (text, followsResult, expected) => {
  expect(isCorrection(text, followsResult)).toBe(expected);
});

test("notes are the same despite case and punctuation, and never despite a sign or a number", () => {
  expect(essenceOf("  We don’t  ship on Fridays. ")).toBe(essenceOf("“we don't ship on fridays”"));
  const different = ["margin is 1.5%", "margin is 15%", "margin is -1.5%", "margin is not 1.5%"];
  expect(new Set(different.map(essenceOf)).size).toBe(different.length);
});

const EARLIER = [
  {
    title: "A meeting cost calculator",
    body: "Enter attendees and duration, and see what the meeting costs in salaries.",
  },
  { title: "We don't have a Pro tier", body: "Every tool is free." },
  { title: "Invoice reminder emails", body: "Chase late invoices for freelancers." },
];

test.each([
  ["Calculate what meetings cost", "", 0],
  [
    "Meeting price tag",
    "Enter the attendees, their salaries and the duration to see the cost of a meeting.",
    0,
  ],
  ["Add a Pro tier", "Charge for exports.", 1],
  ["A mortgage calculator", "Enter a loan and a rate, and see the monthly payment.", undefined],
  ["A colour contrast checker", "One page for designers.", undefined],
])("the proposal “%s” resembles the right earlier one, or none", (title, body, index) => {
  expect(mostAlike({ title, body }, EARLIER)).toBe(EARLIER[index]);
});
