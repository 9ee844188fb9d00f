import { expect, test } from "vitest";
import { parseRollbackCommand } from "./command.ts";

// A Saturday, 08:00 in Berlin.
const now = new Date("2027-01-02T07:00Z");
const agents = [{ id: "bob", name: "Bob Stone", role: "" }];
const parse = (text, task = null) =>
  parseRollbackCommand(text, { now, timeZone: "Europe/Berlin", agents, task });

test.each([
  ["`rollback last 6h`", "2027-01-02T01:00Z"],
  ["Roll back the last 30 minutes, please.", "2027-01-02T06:30Z"],
  ["`rollback last hour`", "2027-01-02T06:00Z"],
  ["rollback 2 days", "2026-12-31T07:00Z"],
  ["rollback since 7am", "2027-01-02T06:00Z"],
  ["rollback since 9 a.m.", "2027-01-01T08:00Z"],
  ["rollback since midnight", "2027-01-01T23:00Z"],
  ["rollback today", "2027-01-01T23:00Z"],
  ["rollback since last night", "2027-01-01T19:00Z"],
  ["rollback since yesterday 6pm", "2027-01-01T17:00Z"],
  ["rollback since thursday", "2026-12-30T23:00Z"],
  ["rollback since 28 december", "2026-12-27T23:00Z"],
])("“%s” goes back to %s", (text, since) => {
  expect(parse(text).selection).toEqual({
    since: new Date(since),
    agent: null,
    task: null,
    everything: false,
    except: [],
  });
});

test.each([
  ["rollback Bob Stone last 2h", { agent: "bob", task: null }],
  ["rollback @bob since 7am", { agent: "bob" }],
  ["rollback t42", { task: 42, since: null }],
  ["rollback T-42 last 1h", { task: 42, since: new Date("2027-01-02T06:00Z") }],
  ["rollback last 1h, everything", { everything: true }],
  ["rollback everything T-42", { everything: true, task: 42 }],
])("“%s” selects %o", (text, selection) => {
  expect(parse(text).selection).toMatchObject(selection);
});

test.each([
  "rollback",
  "rollback bob",
  "rollback since 3/4",
  "rollback since tomorrow",
  "rollback last 6 parsecs",
])("“%s” is asked about", (text) => expect(parse(text).type).toBe("unclear"));

test("lines and tasks can be excepted together", () => {
  expect(parse("except 2, 3 and T-40")).toMatchObject({ numbers: [2, 3], tasks: [40] });
});

test("in a task's thread, a bare rollback is about that task and other words are for its agent", () => {
  expect(parse("rollback", { id: 7 }).selection.task).toBe(7);
  expect(parse("rollback last 2h", { id: 7 }).selection.task).toBeNull();
  expect(parse("roll back the migration", { id: 7 })).toBeNull();
  expect(parse("roll back the last migration", { id: 7 })).toBeNull();
  expect(parse("rollback Bob's header change", { id: 7 })).toBeNull();
});
