import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answer, order, parse, phrases } from "./parse.fixture.ts";

const until = (time: string) => ({ type: "defer", until: new Date(`${time}Z`) }) as const;

describe("at 15:00 on Wednesday 6 January 2027", () => {
  test.each([
    [
      "later | not now | maybe later | do it later | tomorrow | Tomorrow 9AM | tmrw morning | 9am",
      "2027-01-07T09:00",
    ],
    ["tomorrow 9 | tomorrow, 9:00 | 9 a.m. tomorrow | tomorrow at 9", "2027-01-07T09:00"],
    ["tomorrow 9.30pm | tomorrow at 21:30 | tomorrow evening at 9:30", "2027-01-07T21:30"],
    ["tomorrow noon | tomorrow 12pm | noon", "2027-01-07T12:00"],
    ["12am", "2027-01-07T00:00"],
    ["3pm", "2027-01-07T15:00"],
    ["in 2 hours | in 2h | in two hours | in a couple of hours | 5pm | today at 5 pm", "2027-01-06T17:00"],
    ["in 30 min | in half an hour", "2027-01-06T15:30"],
    ["tonight | tonight at 8", "2027-01-06T20:00"],
    ["friday | on Fri | this friday | in 2 days | day after tomorrow", "2027-01-08T09:00"],
    ["in 2 days at 3pm | friday 3pm", "2027-01-08T15:00"],
    ["this weekend", "2027-01-09T09:00"],
    ["monday | next monday | next week | not until monday", "2027-01-11T09:00"],
    ["wednesday | in a week", "2027-01-13T09:00"],
    ["next friday | friday next week", "2027-01-15T09:00"],
    ["next month", "2027-02-01T09:00"],
    [
      "15 March | Mar 15th | the 15th of march at 9 | monday 15 march | 2027-03-15 | 15/3 | 3/15",
      "2027-03-15T09:00",
    ],
    ["March 4th, 2028", "2028-03-04T09:00"],
  ])("%s", (table, time) => {
    for (const text of phrases(table)) expect(parse(text), text).toEqual(answer(until(time)));
  });

  test.each([
    ["defer", "2027-01-07T09:00"],
    ["defer ", "2027-01-07T09:00"],
    ["snooze 2h", "2027-01-06T17:00"],
    ["snooze for a week", "2027-01-13T09:00"],
    ["snooze until Friday afternoon", "2027-01-08T14:00"],
    ["defer it to next week", "2027-01-11T09:00"],
    ["defer 2027-03-04 14:30", "2027-03-04T14:30"],
    ["defer 25.12.2027", "2027-12-25T09:00"],
    ["defer 3/3", "2027-03-03T09:00"],
    ["remind me in an hour", "2027-01-06T16:00"],
  ])("%j is explicit", (text, time) => {
    expect(parse(text)).toEqual(order(until(time)));
  });

  test.each([
    ["yesterday", "Tue, 5 Jan 2027, 09:00 UTC has passed. Give a later time, as in `tomorrow 9am`."],
    ["defer until Jan 5", "Tue, 5 Jan 2027, 09:00 UTC has passed. Give a later time, as in `tomorrow 9am`."],
    ["yes today 8am", "Wed, 6 Jan 2027, 08:00 UTC has passed. Give a later time, as in `tomorrow 9am`."],
    ["defer until 3/4", "“3/4” could be day first or month first. Name the month, as in `4 March`."],
    ["03.04.2027 9am", "“03.04.2027” could be day first or month first. Name the month, as in `4 March`."],
    ["tomorrow at 3", "“tomorrow at 3” could be morning or evening. Say it again with am or pm."],
    ["later today", "When today? Give a time, as in `4pm` or `in 2 hours`."],
  ])("%j gets a question", (text, question) => {
    expect(parse(text)).toMatchObject({ type: "unclear", question });
  });

  test.each(
    phrases(`defer until the price is fixed | defer until | defer to Kai | defer feb 30 | defer friday 15 march
      tomorrow? | not tomorrow | tomorrow 13pm | tomorrow 9:75 | 9am PST | 9am 10am | monday tuesday | 2 hours
      morning | today | may | 42 | 9:30 works for me | cancel tomorrow`),
  )("%j is prose", (text) => {
    expect(parse(text)).toEqual({ type: "prose" });
  });
});

test.each([
  ["America/New_York", "2027-01-07T03:00", "tomorrow", "2027-01-07T14:00"],
  ["Pacific/Auckland", "2027-01-06T15:00", "tomorrow", "2027-01-07T20:00"],
  ["Asia/Kolkata", "2027-01-06T15:00", "15 March", "2027-03-15T03:30"],
  ["Europe/London", "2027-12-20T12:00", "3 Jan", "2028-01-03T09:00"],
  // New York's clocks go forward on 14 March and back on 7 November.
  ["America/New_York", "2027-03-13T17:00", "tomorrow 9am", "2027-03-14T13:00"],
  ["America/New_York", "2027-03-13T17:00", "in 24 hours", "2027-03-14T17:00"],
  ["America/New_York", "2027-03-13T17:00", "tomorrow 2:30am", "2027-03-14T07:30"],
  ["America/New_York", "2027-11-06T16:00", "later", "2027-11-07T14:00"],
  ["America/New_York", "2027-11-06T16:00", "tomorrow 1:30am", "2027-11-07T05:30"],
  ["America/New_York", "2027-11-07T05:30", "in 1 hour", "2027-11-07T06:30"],
])("in %s at %s UTC, %j is %s UTC", (timeZone, now, text, time) => {
  expect(parse(text, { timeZone, now: new Date(`${now}Z`) })).toEqual(answer(until(time)));
});

test("a day with no time is 09:00 on the orchestrator's clock, in any zone and season", async () => {
  const moment = fc.date({ min: new Date("2027-01-01"), max: new Date("2029-01-01"), noInvalidDate: true });
  const zone = fc.constantFrom(
    "Europe/London",
    "America/Santiago",
    "Australia/Lord_Howe",
    "Pacific/Kiritimati",
  );
  const day = fc.constantFrom("later", "sunday", "next week", "in 3 days", "next month", "28 March 2030");
  const property = fc.property(moment, zone, day, (now, timeZone, text) => {
    const intent = parse(text, { now, timeZone });
    const command = intent.type === "move" ? intent.commands[0] : undefined;
    if (command?.type !== "defer") expect.unreachable(`${text} was ${intent.type}`);
    expect(command.until.getTime()).toBeGreaterThan(now.getTime());
    expect(command.until.toLocaleTimeString("en-GB", { timeZone })).toBe("09:00:00");
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});
