import { expect, test } from "vitest";
import { Change } from "../change.ts";
import { answerFromBeforeRestore, numbersToSkip, reopenAfterRestore } from "./index.ts";

const DAY_MS = 86_400_000;
const at = new Date("2027-01-02T12:00Z");
const ago = (ms) => new Date(+at - ms);
const newChange = () => new Change({ actor: "plane", cause: "restore", at });

function reopened(state, status = "waiting") {
  const request = { title: "send an email", preview: "" };
  const action = {
    id: "a",
    task: 1,
    state,
    level: "auto",
    reason: "",
    request,
    card: "1.0",
    grantedBy: "plane",
    dueAt: ago(1),
  };
  const task = {
    ...newChange().create({ id: 1, assignee: "kai", approved: true }),
    status,
    actions: [action],
  };
  const change = newChange();
  const grants = reopenAfterRestore(change, task, false);
  return { grants, action: change.actionWrites[0], kinds: change.jobs.map(({ work }) => work.kind) };
}

test.each([
  ["asked", "asked", 0],
  ["deferred", "deferred", 0],
  ["noticed", "asked", 1],
  ["granted", "asked", 1],
  ["executing", "asked", 1],
])("a request that was %s is %s, on a new card and under its old key", (before, state, voided) => {
  const { grants, action, kinds } = reopened(before);
  expect(action).toMatchObject({ id: "a", state, level: "ask", card: null, grantedBy: null });
  expect(kinds.filter((kind) => kind.startsWith("act"))).toEqual(["action-card"]);
  expect(grants).toBe(voided);
});

test("an action under way for a task that has stopped is closed, and not asked again", () => {
  expect(reopened("executing", "cancelled").action.state).toBe("failed");
});

test("an older backup of a busier company skips more numbers", () => {
  expect(numbersToSkip({ tasksInLastWeek: 0, ageMs: 300 * DAY_MS })).toBe(1_000);
  expect(numbersToSkip({ tasksInLastWeek: 700, ageMs: 30 * DAY_MS })).toBe(31_000);
  expect(numbersToSkip({ tasksInLastWeek: 700, ageMs: -DAY_MS })).toBe(1_000);
});

test("what was said or drawn before a restore is not acted on, and the API is never too early", () => {
  const answer = (message) => answerFromBeforeRestore({ place: {}, saidAt: at, ...message }, ago(1_000));
  expect(answer({ saidAt: ago(2_000) })).toEqual({ reply: "" });
  expect(answer({ drawnAt: ago(2_000) }).reply).toContain("nothing was done");
  expect(answer({ drawnAt: ago(500) })).toBeNull();
  expect(answer({ saidAt: ago(2_000), place: null })).toBeNull();
});
