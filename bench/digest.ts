import type pg from "pg";
import { startPostgresServer } from "../scripts/servers.ts";
import { medianMs, range, timed } from "./measure.ts";
import { startProduct } from "./product.ts";
import { AGENTS } from "./subject.ts";
import { printTable, verdict } from "./table.ts";

const WEEKS = 10;
/** Each has ten events, so a week has 100,000. */
const TASKS_A_WEEK = 10_000;
const REPEATS = 7;

/**
 * One week's tasks: proposed, approved, run, granted a request and finished, with two model calls each.
 * One in twenty fails, and one in fifty is left for review. The events have no words, since a digest reads a task's title.
 */
const WEEK = `
  with batch as materialized (
    select nextval('agent_os.task_ids') as id, 'agent-' || n % $2::integer as agent, gen_random_uuid() as run,
      agent_os.now() - interval '168 hours' * ($1::integer + 1) + interval '4 hours' + interval '160 hours' * n / ${TASKS_A_WEEK} as at,
      case when n % 20 = 1 then 'failed' when n % 50 = 0 then 'review' else 'done' end as status
    from generate_series(1, ${TASKS_A_WEEK}) n),
  tasks as (
    insert into agent_os.tasks (id, version, title, body, status, approved, assignee, priority, created_by, created_at, moved_at, unread, hops, thread, card)
    select id, 9, 'Landing page ' || id, '', status, true, agent, 3, 'agent:' || agent, at, at, 0, 0,
      jsonb_build_object('team', (select workspace->>'team' from agent_os.company), 'channel', 'C0', 'ts', id || '.0'), id || '.0'
    from batch),
  calls as (
    insert into agent_os.model_calls (id, at, day, agent, task, run, model, job, attempt, state, microdollars, tokens, ceilings)
    select gen_random_uuid(), at, to_char(at, 'YYYY-MM-DD'), agent, id, run, '', 0, 1, 'settled', 1000 + id % 997, 900, '[]'
    from batch, generate_series(1, 2))
  insert into agent_os.events (version, at, type, actor, cause, run, task, after, data)
  select 1, at + position * interval '1 second', type, coalesce(actor, 'agent:' || agent), 'seed', run, id,
    case when next is null then '{}' else jsonb_build_object('status', coalesce(nullif(next, 'end'), status)) end,
    case when type like 'action.%' then jsonb_build_object('action', run, 'class', 'email.send', 'level', 'ask', 'agent', agent) end
  from batch, (values
    (1, 'task.proposed', null, 'proposed'), (2, 'task.threaded', 'plane', null), (3, 'task.approved', 'orchestrator:api', 'queued'),
    (4, 'run.started', null, 'running'), (5, 'task.reported', null, null), (6, 'action.asked', null, null),
    (7, 'action.granted', 'orchestrator:api', null), (8, 'action.done', 'plane', null), (9, 'task.finished', null, 'end'),
    (10, 'run.ended', null, null)) step (position, type, actor, next)
  order by id, position`;

const IN_WEEK = "at >= agent_os.now() - interval '168 hours'";

export async function seedWeek(pool: pg.Pool, weeksAgo: number, agents: number): Promise<void> {
  await pool.query(WEEK, [weeksAgo, agents]);
}

async function countOf(pool: pg.Pool, rows: string): Promise<number> {
  return (await pool.query(`select count(*)::integer from agent_os.${rows}`)).rows[0].count;
}

/** Times `digest` through the API, beside the least and the plainest ways to read the same week. */
export async function digestSuite(): Promise<void> {
  await using server = await startPostgresServer();
  await using product = await startProduct(server.url, { tickEveryMs: null });
  const { pool } = product.stack.owner;
  for (const weeksAgo of range(WEEKS).reverse()) await seedWeek(pool, weeksAgo, AGENTS);
  await pool.query("analyze");

  const shipped = await countOf(pool, `tasks where status = 'done' and created_${IN_WEEK}`);
  const digest = async (): Promise<void> => {
    const { reply } = (await product.api("/commands", { text: "digest" })) as { reply: string };
    if (!reply.includes(`Shipped: ${shipped}**`)) throw new Error(`"digest" was answered with: ${reply}`);
  };
  const [firstMs, digestMs] = [await timed(digest), await medianMs(REPEATS, digest)];
  const countMs = await medianMs(REPEATS, () =>
    pool.query(`select type, count(*) from agent_os.events where ${IN_WEEK} group by type`),
  );
  const fetchMs = await medianMs(REPEATS, () => pool.query(`select * from agent_os.events where ${IN_WEEK}`));
  const [inWeek, inLog] = [await countOf(pool, `events where ${IN_WEEK}`), await countOf(pool, "events")];
  printTable(
    [`A week of ${inWeek} events in a log of ${inLog}`, "ms", "Target"],
    [
      ["Digest, the first time", firstMs, verdict(firstMs, { atMost: 1_000 })],
      [`Digest, median of ${REPEATS}`, digestMs, verdict(digestMs, { atMost: 1_000 })],
      ["Floor: one count of the week's events by type", countMs, ""],
      ["Baseline: fetching the week's events, to count in code", fetchMs, ""],
    ],
  );
}
