import { randomUUID } from "node:crypto";
import { EMPTY_METER, needsRun, replay } from "@agent-os/core";
import {
  claimJob,
  createTask,
  listTasks,
  openDatabase,
  openingStep,
  readEvents,
  receive,
  workOf,
} from "@agent-os/plane";
import { advanceClock } from "@agent-os/plane/owner";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { startPostgres } from "../packages/local/src/postgres/index.ts";
import { makeCompanyFolder } from "./support/company.ts";

const HOUR = 3_600_000;
const ACTOR = "orchestrator:api";
const folder = await makeCompanyFolder();
const postgres = await startPostgres(folder.dir, folder.databaseUrl, "dummy");
const database = openDatabase(postgres.workerUrl);
const sql = async (text, values) => (await postgres.owner.pool.query(text, values)).rows;

await sql(`insert into agent_os.agents (id, position, name, role, description, model, caps)
  select id, 0, id, '', '', 'model', '{"turns": 9, "minutes": 9, "dollars": 9}' from unnest('{ben,bob}'::text[]) id`);
afterAll(async () => {
  await database.close();
  await postgres.close();
  await folder.remove();
});

function say(text, task = null) {
  const key = randomUUID();
  const said = { key, ref: key, actor: ACTOR, saidAt: new Date(), text, form: "typed", addressed: true };
  return receive(database, { ...said, place: null, task, preview: null });
}

const agent = fc.constantFrom("ben", "bob");
const fact = fc.constantFrom("red", "green", "blue", "black");
const index = fc.nat(9);
const REPLIES = [
  "yes",
  "make it larger",
  "route to bob",
  "p1",
  "done",
  "retry",
  "cancel",
  "no",
  "in 900 days",
];
const byAgent = fc.record({
  agent,
  notes: fc.option(fact),
  replaces: fc.option(index),
  proposes: fc.boolean(),
  ending: fc.constantFrom("done", "review", "waiting", "hand off", "go on"),
});
const byAnyone = fc.oneof(
  { arbitrary: byAgent, weight: 5 },
  { arbitrary: fc.record({ reply: fc.constantFrom(...REPLIES), index }), weight: 4 },
  { arbitrary: fc.record({ starts: agent }), weight: 2 },
  { arbitrary: fc.oneof(fc.record({ remembers: fact }), fc.record({ forgets: index })), weight: 2 },
);
const steps = (step, minLength) => fc.array(step, { minLength, maxLength: minLength + 8, size: "max" });

/** A company's history, a step an hour. Earlier ones share the database, so it sees only its own rows. */
async function history(...parts) {
  await sql("delete from agent_os.jobs");
  const [floor] = await sql(`select (select coalesce(max(id), 0) from agent_os.tasks) as task,
    (select coalesce(max(id), 0) from agent_os.memories) as memory`);
  async function state() {
    const tasks = await listTasks(database.session, { openOnly: false, limit: 40 });
    const memories = await sql("select id, text, state from agent_os.memories where id > $1 order by id", [
      floor.memory,
    ]);
    const words = await sql(
      `select source from agent_os.passages join agent_os.event_texts on event_texts.id::text = source
      where task > $1 and not retracted order by source`,
      [floor.task],
    );
    const own = tasks.filter(({ id }) => id > floor.task);
    return { tasks: own, memories, searchable: words.map(({ source }) => source) };
  }
  const states = [await state()];
  const all = [{ starts: "ben" }, { starts: "bob" }, ...parts.flat()];
  for (const step of all) {
    await advanceClock(postgres.owner, HOUR);
    await take(step, states.at(-1), (word) => `Wall ${floor.task} is ${word}`);
    states.push(await state());
  }
  await advanceClock(postgres.owner, HOUR / 2);
  async function rollBackTo(point, scope = "") {
    await say(`rollback ${scope} last ${all.length - point}h`);
    const isApplied = (await say("confirm rollback")).includes("Rolled back");
    return { ...(await state()), isApplied };
  }
  return { states, state, rollBackTo };
}

async function take(step, { tasks, memories }, worded) {
  const pick = (list, at) => list[at % list.length];
  const active = memories.filter(({ state }) => state === "active");
  if (step.reply) return say(step.reply, pick(tasks, step.index).id);
  if (step.remembers) return say(`remember: ${worded(step.remembers)}`);
  if ("forgets" in step) return active.length > 0 && say(`forget M-${pick(active, step.forgets).id}`);
  if (step.starts) {
    const draft = { title: "Build", body: "Build it", assignee: step.starts, approved: true };
    return createTask(database, { actor: ACTOR, cause: "test" }, () => draft);
  }
  const { lease } = await claimJob(database.session, `agent:${step.agent}`, "seat", null);
  if (!lease) return;
  await openingStep(
    { database, lease, work: workOf(lease) },
    undefined,
    async ({ task }, { begin, desk }) => {
      const id = randomUUID();
      const change = begin(id);
      if (!needsRun(task) || !task.approved || task.assignee !== step.agent)
        return { change, run: null, next: "stop" };
      change.update(task, "run.started", { status: "running", run: id, unread: 0 });
      change.update(task, "task.reported", {}, { text: { body: "Working on it" } });
      const replaced = step.replaces !== null && active.length > 0 ? [pick(active, step.replaces).id] : [];
      if (step.notes) await desk.note(change, { kind: "fact", text: worded(step.notes) }, replaced);
      const proposal = { title: "Idea", body: "An idea", assignee: "ben", approved: false };
      if (step.proposes) change.create({ ...proposal, id: await desk.nextTaskId() });
      const handOff = { status: "queued", assignee: step.agent === "ben" ? "bob" : "ben" };
      const patch = step.ending === "hand off" ? handOff : { status: step.ending };
      if (step.ending !== "go on")
        change.update(task, "task.finished", { ...patch, run: null }, { text: { body: "Built" } });
      const shared = { hash: "none", text: "", parts: [] };
      const run = { id, model: "model", shared, prompt: {}, messages: [], given: [], meter: EMPTY_METER };
      return { change, run, next: "stop" };
    },
  );
}

const standing = ({ id, status, approved, assignee, priority, deferredUntil }, underWay = "queued") => {
  const isUnderWay = status === "queued" || status === "running";
  return { id, status: isUnderWay ? underWay : status, approved, assignee, priority, deferredUntil };
};
const inUse = ({ memories }) => memories.filter(({ state }) => state === "active");
const isRefused = ({ status }) => status === "cancelled" || status === "rejected";
const check = (seed, ...rest) =>
  fc.assert(fc.asyncProperty(...rest), { seed, numRuns: 10, endOnFailure: true });

/** Equal to the state at the point, but that moved work is held, later tasks are cancelled and refusals stand. */
function expectStateAt(point, states, after) {
  for (const task of after.tasks) {
    const versions = states.slice(point).map(({ tasks }) => tasks.find(({ id }) => id === task.id));
    const [then] = versions;
    const wasRefused = versions.some(
      (version, at) => at > 0 && version && isRefused(version) && version.status !== versions[at - 1]?.status,
    );
    if (wasRefused || !then) expect(isRefused(task)).toBe(true);
    else if (versions.at(-1).version === then.version) expect(task).toEqual(then);
    else expect({ ...standing(task), run: task.run }).toEqual({ ...standing(then, "blocked"), run: null });
  }
  const forgotten = after.memories.filter(({ state }) => state === "forgotten");
  const stands = (memory) => !forgotten.some(({ id, text }) => id >= memory.id && text === memory.text);
  expect(inUse(after)).toEqual(inUse(states[point]).filter(stands));
}

test("rolling everything back to any point gives the state at that point, in one go or in two", async () => {
  await check(
    1,
    steps(byAnyone, 10),
    fc.nat(),
    fc.option(fc.nat(), { freq: 2 }),
    async (taken, far, near) => {
      const { states, rollBackTo } = await history(taken);
      const point = far % (states.length - 1);
      if (near !== null) await rollBackTo(point + (near % (states.length - 1 - point)), "everything");
      expectStateAt(point, states, await rollBackTo(point, "everything"));
    },
  );
});

test("rolling back what agents did leaves none of their words, and the log still rebuilds the tasks", async () => {
  await check(2, steps(byAnyone, 2), steps(byAgent, 3), async (before, since) => {
    const { states, rollBackTo } = await history(before, since);
    const point = states.length - 1 - since.length;
    const after = await rollBackTo(point);
    expectStateAt(point, states, after);
    expect(after.searchable).toEqual(states[point].searchable);
    for (const task of after.tasks) {
      const { events } = await readEvents(database.session, { task: task.id, limit: 1000 });
      expect(replay(events)).toEqual([task]);
    }
  });
});

test("a rollback keeps the orchestrator's own changes, and undoing it restores tasks, words and memories", async () => {
  const scopes = fc.constantFrom("", "bob", "everything");
  await check(3, steps(byAnyone, 10), fc.nat(6), scopes, async (taken, point, scope) => {
    const { states, state, rollBackTo } = await history(taken);
    const before = states.at(-1);
    const after = await rollBackTo(point, scope);
    const chosen = ({ tasks }) => tasks.map(({ approved, priority }) => ({ approved, priority }));
    if (scope !== "everything") expect(chosen(after)).toEqual(chosen(before));
    if (after.isApplied) await say("undo rollback");
    const undone = await state();
    const essence = (state) => ({ ...state, tasks: state.tasks.map((task) => standing(task)) });
    expect(essence(undone)).toEqual(essence(before));
  });
});
