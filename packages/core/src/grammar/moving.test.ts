import { expect, test } from "vitest";
import { answer, order, parse, phrases } from "./parse.fixture.ts";

const approve = { type: "approve" } as const;
const toKai = { type: "route", agent: "kai" } as const;
const tomorrow = { type: "defer", until: new Date("2027-01-07T09:00Z") } as const;
const priority = (level: number) => ({ type: "priority", level }) as const;

test.each([
  [
    "route to Kai | give it to kai | assign @kai | assign to KAI | send it to Kai | → kai | -> Kai",
    order(toKai),
  ],
  ["route to *Kai*, please | hand it over to Kai. | :arrow_right: kai", order(toKai)],
  ["p1 | P1! | top priority | priority 1 | make it urgent | go ahead and make it p1", order(priority(1))],
  ["urgent", answer(priority(1))],
  ["p2 | high priority", order(priority(2))],
  ["p3 | normal priority", order(priority(3))],
  ["p4 | priority low | Priority: low | set priority to 4", order(priority(4))],
  ["cancel | stop | STOP! | cancel it please | no, stop", order({ type: "cancel" })],
  ["done | done, thanks", answer({ type: "done" })],
  ["mark done | mark it as done | close", order({ type: "done" })],
  ["retry | reopen | yes, retry", order({ type: "retry" })],
  ["try again | go on | continue | yes, go on", answer({ type: "retry" })],
  ["yes, Kai | yes kai | 👍 @kai | yes, to Kai", answer(approve, toKai)],
  ["yes, route to Kai | ok and give it to kai | approve, Kai", order(approve, toKai)],
  ["yes, route to Kai, p1 | yes route to kai p1 thanks", order(approve, toKai, priority(1))],
  ["yes tomorrow 9am | do it tomorrow", answer(approve, tomorrow)],
  ["approve and defer until tomorrow", order(approve, tomorrow)],
  ["tomorrow, yes, to Kai", answer(tomorrow, approve, toKai)],
  ["try again later", answer({ type: "retry" }, tomorrow)],
])("%s", (table, intent) => {
  for (const text of phrases(table)) expect(parse(text), text).toEqual(intent);
});

test.each([
  ["cancel T-42", 42, { type: "cancel" }],
  ["T-42 yes", 42, approve],
  ["t42: yes", 42, approve],
  ["ship T-42", 42, approve],
  ["route T-4 to kai", 4, toKai],
  ["mark T-4 done", 4, { type: "done" }],
  ["defer T-4 until tomorrow", 4, tomorrow],
  ["make T-999999999 p2", 999_999_999, priority(2)],
] as const)("%j names its task", (text, task, command) => {
  expect(parse(text)).toEqual({ ...order(command), task });
});

test.each([
  ["cancel T-1 and T-2", "I move one task at a time. Send a message for each."],
  ["yes, p0", "Priorities run from `p1` (urgent) to `p4` (low). Pick one."],
])("%j gets a question", (text, question) => {
  expect(parse(text)).toEqual({ type: "unclear", question });
});

test.each(
  phrases(`p1, p4 | not urgent | priority -1 | route to Kai and Bob | yes, Kai, Bob | route to Kai, cancel | done, retry
    route to Kai? | route to Kai, not now | don't route to Kai | route to me | send it to the printer | send it to legal
    route traffic | don't stop | stop guessing | not done | done? | close enough | T-42 | cancel T-0
    cancel T-1234567890 | make it shorter | constructor | __proto__`),
)("%j is prose", (text) => {
  expect(parse(text)).toEqual({ type: "prose" });
});
