import { type BudgetScope, partsOfScope, SPENDERS_SHOWN, Spending } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { queryRow, type Session } from "../database.ts";
import { list } from "../fragments.ts";

/** Reads only the ledger's rows for those days, or for that task. */
export function readSpending(
  session: Session,
  scope: BudgetScope,
  days: [string, string] | null,
): Promise<Spending> {
  const { kind, id } = partsOfScope(scope);
  const whose = { company: sql`true`, agent: sql`agent = ${id}`, task: sql`task = ${id}` }[kind];
  const when = days ? sql`day between ${days[0]} and ${days[1]}` : sql`true`;
  const agents = sql`
    select json_build_object('agent', agent, 'microdollars', sum(microdollars)) from calls
    group by agent order by sum(microdollars) desc limit ${SPENDERS_SHOWN}`;
  const tasks = sql`
    select json_build_object('task', task, 'title', title, 'microdollars', microdollars)
    from (select task, sum(microdollars) as microdollars from calls where task is not null
      group by task order by 2 desc limit ${SPENDERS_SHOWN}) dearest
    join agent_os.tasks on tasks.id = task order by microdollars desc`;
  const statement = sql`
    with calls as (
      select agent, task, state, microdollars, tokens from agent_os.model_calls
      where ${whose} and ${when} and state <> 'open' and tokens > 0)
    select json_build_object('microdollars', coalesce(sum(microdollars), 0), 'tokens', coalesce(sum(tokens), 0),
        'calls', count(*), 'interrupted', count(*) filter (where state = 'interrupted')) as total,
      ${list(agents)} as agents, ${list(tasks)} as tasks
    from calls`;
  return queryRow(session, Spending, statement);
}
