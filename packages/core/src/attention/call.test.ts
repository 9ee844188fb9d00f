import { expect, test } from "vitest";
import { reachableAt } from "../trust/presence.ts";
import { awayUntil } from "./away.ts";
import { callOf, companyDay } from "./call.ts";
import { parseAttentionCommand } from "./command.ts";

const asked = { id: 1, priority: 3, approved: true, createdBy: "orchestrator:api", lastWordAt: null };
const wanted = { from: null, markdown: "News", ping: "wanted" };

test.each([
  ["work that was asked for", {}, "prompted"],
  ["a proposal", { approved: false, createdBy: "agent:steph" }, "unprompted"],
  ["a scheduled task", { schedule: "daily" }, "unprompted"],
  [
    "a scheduled task that the orchestrator spoke in",
    { schedule: "daily", lastWordAt: new Date() },
    "prompted",
  ],
  ["upkeep", { chore: "tidy-memory" }, "unprompted"],
  ["a scheduled P1", { schedule: "daily", priority: 1 }, "urgent"],
])("a call about %s is %j", (_, fields, kind) => {
  expect(callOf(wanted, { ...asked, ...fields }, "key", "C1").kind).toBe(kind);
});

test("a silent post calls for nobody", () => {
  expect(callOf({ ...wanted, markdown: "HEARTBEAT_OK" }, asked, "key", "C1")).toBeNull();
});

test.each([
  ["by day", "2027-03-13T17:00:30Z", [], "2027-03-13T17:00:30Z"],
  ["the night the clocks go forward", "2027-03-14T03:10:30Z", [], "2027-03-14T11:00Z"],
  ["the night the clocks go back", "2027-11-07T02:10Z", [], "2027-11-07T12:00Z"],
  ["an absence that ends at night", "2027-01-05T17:00Z", ["2027-01-07T04:00Z"], "2027-01-07T12:00Z"],
])("the orchestrator is next reached in New York: %s", (_, start, ends, reached) => {
  const away = ends.map((until) => ({ from: new Date(start), until: new Date(until) }));
  const presence = { timeZone: "America/New_York", quietHours: { from: 1320, to: 420 }, away };
  expect(reachableAt(new Date(start), presence)).toEqual(new Date(reached));
});

test("the day is the company's", () => {
  expect(companyDay(new Date("2027-01-05T20:00Z"), "Asia/Tokyo")).toBe("2027-01-06");
});

test.each([
  ["Inbox", { type: "inbox" }],
  ["show my inbox, please", { type: "inbox" }],
  ["What’s waiting for me?", { type: "inbox" }],
  ["I’m away until Monday.", { type: "away", when: "until monday" }],
  ["I am back!", { type: "back" }],
  ["back to the drawing board", null],
  ["clean up my inbox", null],
])("%j is %j", (text, command) => {
  expect(parseAttentionCommand(text)).toEqual(command);
});

test.each([
  ["until monday", "2027-01-11"],
  ["for the weekend", "2027-01-11"],
  ["this week", "2027-01-11"],
  ["for a week", "2027-01-13"],
  ["for next week", undefined],
  ["for friday", undefined],
  ["tomorrow", undefined],
])("said on a Wednesday, away %s ends on %s, or gets a question", (words, day) => {
  const { until } = awayUntil(words, { agents: [], now: new Date("2027-01-06T15:00Z"), timeZone: "UTC" });
  expect(until?.toISOString().slice(0, 10)).toBe(day);
});
