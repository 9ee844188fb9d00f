import { expect, test } from "vitest";
import { order, parse, phrases } from "./parse.fixture.ts";

const due = (time) => ({ type: "due", at: time && new Date(time) }) as const;
const FRIDAY = due("2027-01-08T23:59Z");

test.each(
  phrases("due Friday | Due by fri. | due on friday | it's due Friday | deadline: 8 Jan | due in 2 days"),
)("%s is due at the end of that day", (text) => expect(parse(text)).toEqual(order(FRIDAY)));

test("a due date takes a time of day, and is on the orchestrator's clock", () => {
  expect(parse("due tomorrow 4pm")).toEqual(order(due("2027-01-07T16:00Z")));
  expect(parse("due today", { timeZone: "America/New_York" })).toEqual(order(due("2027-01-07T04:59Z")));
});

test.each(phrases("no due date | No deadline. | clear the due date"))(
  "%s clears it and rejects nothing",
  (text) => expect(parse(text)).toEqual(order(due(null))),
);

test("it combines with other commands, and may name its task", () => {
  expect(parse("yes, due friday")).toEqual(order({ type: "approve" }, FRIDAY));
  for (const text of ["T-4 due friday", "due T-4 friday", "T-4 is due friday"])
    expect(parse(text)).toEqual({ ...order(FRIDAY), task: 4 });
});

test.each(phrases("due yesterday | due 3/4 | due tomorrow at 3"))("%s is asked about", (text) =>
  expect(parse(text).type).toBe("unclear"),
);

test.each(phrases("due | due friday? | due to the outage | not due friday | no, due friday"))(
  "%s is prose",
  (text) => expect(parse(text).type).toBe("prose"),
);
