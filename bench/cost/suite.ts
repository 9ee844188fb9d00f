import { setTimeout as sleep } from "node:timers/promises";
import { advanceClock } from "@agent-os/plane/owner";
import { startPostgresServer } from "../../scripts/servers.ts";
import { range } from "../measure.ts";
import { type Product, startProduct } from "../product.ts";
import { printTable, verdict } from "../table.ts";
import { type Measured, printBill } from "./bill.ts";
import { growth, releaseFreedSpace, tableSizes, total } from "./bytes.ts";
import { Meter, type Usage } from "./meter.ts";
import { ordinaryTasks } from "./ordinary-task.ts";

const TASKS = { warmUp: 20, metered: 30, stored: 500, atOnce: 50 };
const DAY_MINUTES = 1_440;
/** Long enough for the last lane to finish and for Slack's echoes to arrive. */
const REST_MS = 150;

const ROWS: [name: string, figure: keyof Usage][] = [
  ["Worker requests", "requests"],
  ["CPU (ms)", "cpuMs"],
  ["Durable Object requests", "laneRequests"],
  ["Durable Object wall time (ms)", "laneMs"],
  ["Durable Object rows written", "alarmWrites"],
  ["Hyperdrive statements", "statements"],
  ["Bytes from Postgres", "egress"],
];

export async function costSuite(): Promise<void> {
  await using server = await startPostgresServer();
  using meter = new Meter();
  await using product = await startProduct(server.url, { ...meter.options, tickEveryMs: null });
  const { owner, tick } = product.stack;
  const ask = ordinaryTasks(product);
  const tokens = countTokens(product);

  async function passMinutes(minutes: number): Promise<void> {
    await advanceClock(owner, minutes * 60_000);
    await tick();
    await product.settled();
  }
  /** Each batch is followed by the tick that posts its events to #firehose. */
  async function work(tasks: number, atOnce: number): Promise<void> {
    for (const _ of range(tasks / atOnce)) {
      for (const _ of range(atOnce)) await ask();
      await product.settled();
      // A task that failed would pass for a cheap one.
      const unfinished = await owner.pool.query(
        "select from agent_os.tasks where status not in ('done', 'proposed')",
      );
      if (unfinished.rowCount) throw new Error(`${unfinished.rowCount} tasks did not finish.`);
      await passMinutes(0);
      await sleep(REST_MS);
    }
  }
  async function prune(): Promise<void> {
    await passMinutes(31 * DAY_MINUTES);
    const isDue =
      "select from agent_os.prunable(1) where runs <> '{}' or messages <> '{}' or agent_os.shelf_to_pack() > 0";
    do await passMinutes(1);
    while ((await owner.pool.query(isDue)).rowCount);
    await releaseFreedSpace(owner.pool);
  }

  // First, since Slack's stand-in keeps real time: once the clock has moved, every sweep would read every message.
  const idleDay = await meter.measure(1, async () => {
    for (const _ of range(DAY_MINUTES)) await passMinutes(1);
  });
  await work(TASKS.warmUp, TASKS.warmUp);
  const task = await meter.measure(TASKS.metered, () => work(TASKS.metered, 1));
  await prune();
  const before = await tableSizes(owner.pool);
  await work(TASKS.stored, TASKS.atOnce);
  const fresh = growth(before, await tableSizes(owner.pool), TASKS.stored);
  const perTask = await tokens(TASKS.warmUp + TASKS.metered + TASKS.stored);
  await prune();
  const kept = growth(before, await tableSizes(owner.pool), TASKS.stored);

  const tables = [...fresh.keys()].filter(
    (name) => Math.max(fresh.get(name) ?? 0, kept.get(name) ?? 0) >= 0.1,
  );
  tables.sort((a, b) => (kept.get(b) ?? 0) - (kept.get(a) ?? 0));
  printTable(
    ["KB a task, with indexes", "Before pruning", "After"],
    [
      ...tables.map((name) => [name, fresh.get(name) ?? 0, kept.get(name) ?? 0]),
      ["All tables", total(fresh), total(kept)],
      ["Target", "", verdict(total(kept), { atMost: 25 })],
    ],
  );

  printTable(
    ["", "An ordinary task", "An idle day"],
    [
      ...ROWS.map(([name, figure]) => [name, task[figure], idleDay[figure]]),
      ["Model calls", perTask.calls, ""],
      ["Prompt tokens", perTask.prompt, ""],
      ["Output tokens", perTask.output, ""],
    ],
  );
  printBill({ task, idleDay, tokens: perTask, kilobytes: { fresh: total(fresh), kept: total(kept) } });
}

/** Tokens as the stand-in counts them. It also checks that every request became the task that it should. */
function countTokens({ stack }: Product): (tasks: number) => Promise<Measured["tokens"]> {
  const characters = { all: 0, last: 0 };
  stack.model?.onRequest((request) => {
    const { length } = JSON.stringify(request);
    characters.all += length;
    if (request.messages.length === 5) characters.last += length;
  });
  return async (tasks) => {
    const { rows } = await stack.owner.pool.query(`
      select count(*)::integer as runs, avg((meter->'turns')::integer)::float8 as calls,
        avg((meter->'inputTokens')::integer + (meter->'cacheReadTokens')::integer + (meter->'cacheWriteTokens')::integer)::float8 as prompt,
        avg((meter->'outputTokens')::integer)::float8 as output
      from agent_os.runs join agent_os.tasks on tasks.id = task where created_by like 'orchestrator%' and status = 'done'`);
    const [{ runs, calls, prompt, output }] = rows;
    if (runs !== tasks || calls !== 3)
      throw new Error(`${tasks} requests made ${runs} runs of ${calls} calls.`);
    return { calls, prompt, output, lastPrompt: (prompt * characters.last) / characters.all };
  };
}
