import { expect, test } from "vitest";
import { namedDates } from "./named-dates.ts";

test.each(["2026-03-04", "4 March 2026", "the 4th of march, 2026", "Mar. 4, 2026", "MARCH 4th 2026"])(
  "%s names a day and its month",
  (date) => {
    expect(namedDates(`what broke on ${date}?`, 2027).dates).toEqual(["2026-03", "2026-03-04"]);
  },
);

test("a month with a year is that month, and one without is that month of each recent year", () => {
  expect(namedDates("sales in Sept 2025", 2027).dates).toEqual(["2025-09"]);
  expect(namedDates("sales in May", 2027).dates).toEqual(expect.arrayContaining(["2026-05", "2027-05"]));
});

test.each(["we may march on", "in marketing", "3 decisions", "04/03/2026"])("%s names no date", (query) => {
  expect(namedDates(query, 2027)).toEqual({ dates: [], daysAgo: [] });
});

test("days are counted back from today", () => {
  expect(namedDates("yesterday, or 3 days ago", 2027).daysAgo).toEqual([1, 3]);
});
