import type pg from "pg";
import { startPostgresServer } from "../scripts/servers.ts";
import { range, timed } from "./measure.ts";
import { type Product, startProduct } from "./product.ts";
import { zipfWriter } from "./recall-seed.ts";
import { AGENTS } from "./subject.ts";
import { printTable, verdict } from "./table.ts";

interface RollbackTimes {
  logEvents: number;
  eventsInRange: number;
  previewMs: number;
  applyMs: number;
  undoMs: number;
}

const LOG_EVENTS = 1_000_000;
/** Each has five events by its agent: a run that reports, notes a memory and finishes. */
const TASKS = 2_000;

/** The older log has no words, since a rollback never reads them and indexing them takes minutes. */
const PAST = `
  insert into agent_os.events (version, at, type, actor, cause, task, before, after)
  select 1, agent_os.now() - interval '1 day' - interval '1 minute' * ($1 - n), 'run.started', 'agent:agent-' || n % ${AGENTS},
    'seed', 1000000 + n / 10, '{"status": "queued"}', '{"status": "running"}'
  from generate_series(1, $1::integer) n`;

const NIGHT = `
  with batch as materialized (
    select words, nextval('agent_os.task_ids') as id, nextval('agent_os.memory_ids') as memory, gen_random_uuid() as run,
      'agent-' || n % ${AGENTS} as agent, agent_os.now() - interval '5 hours' + n * interval '1 second' as at
    from unnest($1::text[]) with ordinality as texts (words, n)),
  tasks as (
    insert into agent_os.tasks (id, version, title, body, status, approved, assignee, priority, created_by, created_at, unread, hops, thread, card)
    select id, 4, left(words, 34), '', 'done', true, agent, 3, 'orchestrator:api', at, 0, 0,
      jsonb_build_object('team', 'T0', 'channel', 'C0', 'ts', id || '.0'), id || '.0' from batch),
  runs as (
    insert into agent_os.runs (id, task, agent, model, started_at, prompt, meter, ended, shared, given, memories_read)
    select run, id, agent, '', at, '{}', '{}', true, '', '[]', '{}' from batch),
  memories as (
    insert into agent_os.memories (id, kind, text, at, task, fingerprint)
    select memory, 'fact', split_part(words, '|', 3), at, id, run from batch),
  steps as materialized (
    select batch.*, step.*, case when part is not null then gen_random_uuid() end as text_id from batch, (values
      (1, 'task.created', null, null), (2, 'run.started', '{"status": "queued"}'::jsonb, null), (3, 'task.reported', '{}', 1),
      (4, 'memory.noted', null, null), (5, 'task.finished', '{"status": "running"}', 2), (6, 'run.ended', '{}', null)
    ) step (position, type, before, part)),
  texts as (
    insert into agent_os.event_texts (id, text)
    select text_id, jsonb_build_object('body', split_part(words, '|', part)) from steps where text_id is not null)
  insert into agent_os.events (version, at, type, actor, cause, run, task, before, data, text_id)
  select 1, at + position * interval '1 millisecond', type, case position when 1 then 'orchestrator:api' else 'agent:' || agent end,
    'seed', case when position > 1 then run end, case when position <> 4 then id end, before,
    case when position = 4 then jsonb_build_object('memory', memory) end, text_id
  from steps order by id, position`;

async function countEvents(pool: pg.Pool, condition = "true"): Promise<number> {
  return (await pool.query(`select count(*)::integer from agent_os.events where ${condition}`)).rows[0].count;
}

/** Times `rollback last 6h`, `confirm` and `undo rollback` through the API. */
async function measureRollback({ api, stack }: Pick<Product, "api" | "stack">): Promise<RollbackTimes> {
  const { pool } = stack.owner;
  const write = zipfWriter(11);
  const missing = LOG_EVENTS - (await countEvents(pool));
  // In parts, since one statement would outlast the pool's time limit.
  for (const _ of range(10)) await pool.query(PAST, [Math.ceil(missing / 10)]);
  await pool.query(NIGHT, [range(TASKS).map(() => [write(5, 25), write(20, 60), write(5, 20)].join("|"))]);
  await pool.query("analyze");

  const say = (text: string, expected: string): Promise<number> =>
    timed(async () => {
      const { reply } = (await api("/commands", { text })) as { reply: string };
      if (!reply.includes(expected)) throw new Error(`"${text}" was answered with: ${reply}`);
    });
  const everything = `${TASKS} tasks, ${TASKS * 2} messages, ${TASKS} memories`;
  return {
    logEvents: await countEvents(pool),
    eventsInRange: await countEvents(
      pool,
      "actor like 'agent:%' and at > agent_os.now() - interval '6 hours'",
    ),
    previewMs: await say("rollback last 6h", everything),
    applyMs: await say("confirm", everything),
    undoMs: await say("undo rollback", everything),
  };
}

export async function rollbackSuite(): Promise<void> {
  await using server = await startPostgresServer();
  await using product = await startProduct(server.url, { tickEveryMs: null });
  const { logEvents, eventsInRange, previewMs, applyMs, undoMs } = await measureRollback(product);
  printTable(
    [`Rollback of ${eventsInRange} events in a log of ${logEvents}`, "ms", "Target"],
    [
      ["Preview", previewMs, verdict(previewMs, { atMost: 1_000 })],
      ["Apply", applyMs, verdict(applyMs, { atMost: 3_000 })],
      ["Undo", undoMs, ""],
    ],
  );
}

if (import.meta.main) await rollbackSuite();
