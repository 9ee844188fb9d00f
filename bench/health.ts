import { startPostgresServer } from "../scripts/servers.ts";
import { medianMs, range } from "./measure.ts";
import { skipFirehose, startProduct } from "./product.ts";
import { printTable } from "./table.ts";

const AGENTS = `
  insert into agent_os.agents (id, position, name, role, description, model, reports_to, caps)
  select 'agent-' || n, n, 'Agent ' || n, '', '', model, 'agent-' || n / 10, caps
  from agent_os.agents, generate_series(10, 499) n where id = 'agent-0' on conflict do nothing`;

/** `$1` tasks in the state `$2`, made `$3` ago, each with ten events. */
const TASKS = `
  with made as (
    insert into agent_os.tasks (id, version, title, body, status, approved, assignee, priority, created_by, created_at, moved_at, unread, hops)
    select nextval('agent_os.task_ids'), 1, 'Task', '', $2, true, 'agent-' || n % 500, 3, 'orchestrator:api', at, at, 0, 0
    from generate_series(1, $1::integer) n, (select agent_os.now() - $3::interval as at) past
    returning id, assignee, created_at)
  insert into agent_os.events (version, at, type, actor, cause, task, after)
  select 1, created_at, type, 'agent:' || assignee, 'seed', id, jsonb_build_object('assignee', 'agent-' || (id + 1) % 500)
  from made, unnest('{task.created, task.threaded, run.started, task.reported, task.handed_off, run.ended,
    run.started, task.reported, task.finished, run.ended}'::text[]) type`;

const REPEATS = 15;

/** Org health and the watchdog's part of the tick should follow the week's work, and not the history. */
export async function healthSuite(): Promise<void> {
  await using server = await startPostgresServer();
  await using product = await startProduct(server.url, { tickEveryMs: null });
  const { api, stack } = product;
  const { pool } = stack.owner;
  async function measure(name: string): Promise<(string | number)[]> {
    await skipFirehose(product);
    await pool.query("analyze");
    const status = await medianMs(REPEATS, () => api("/commands", { text: "status" }));
    return [name, await medianMs(REPEATS, () => api("/status")), status, await medianMs(REPEATS, stack.tick)];
  }

  const rows = [await measure("New company")];
  await pool.query(AGENTS);
  await pool.query(TASKS, [1_000, "review", "1 day"]);
  await pool.query(TASKS, [2_000, "done", "2 days"]);
  rows.push(await measure("500 agents, 1,000 open tasks, 30,000 events this week"));
  for (const month of range(10)) await pool.query(TASKS, [10_000, "done", `${month + 1} months`]);
  rows.push(await measure("The same, after 100,000 older tasks and 1,000,000 older events"));
  printTable(["Median (ms)", "GET /api/status", "`status`", "Tick"], rows);
}
