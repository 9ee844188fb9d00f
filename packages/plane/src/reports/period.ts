import type { Leftovers, Period } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";

/**
 * An event is dated when its change is begun, and commits a moment later. One that was dated before the previous
 * report and not yet committed belongs to this one.
 */
export function isEventIn({ since, until }: Period, left: Leftovers | null): SQL {
  if (!left) return sql`at >= ${since} and at < ${until}`;
  return sql`at >= ${since}::timestamptz - interval '1 hour' and at < ${until}
    and (at >= ${since} or not pg_visible_in_snapshot(xid, ${left.snapshot}::pg_snapshot))`;
}

export function leftoversOf({ until }: Period): SQL {
  return sql`json_build_object('snapshot', pg_current_snapshot()::text,
    'openCalls', array(select id from agent_os.model_calls where state = 'open' and at < ${until}))`;
}

/** Each agent's closed calls in the period and in the one before. A call that was open at the last report counts now. */
export function spendIn({ before, since, until }: Period, left: Leftovers | null): SQL {
  // The ledger is indexed by the company's day, which is within a day of UTC's.
  const day = (time: Date, more: number): string =>
    new Date(time.getTime() + more * 86_400_000).toISOString().slice(0, 10);
  const isNow = sql`(at >= ${since} or id = any (${sql.param(left?.openCalls ?? [])}::uuid[]))`;
  return sql`
    select agent, coalesce(sum(microdollars) filter (where ${isNow}), 0) as now,
      coalesce(sum(microdollars) filter (where not ${isNow}), 0) as before
    from agent_os.model_calls
    where day between ${day(before, -2)} and ${day(until, 2)} and at >= ${before} and at < ${until}
      and state <> 'open' and microdollars > 0
    group by agent`;
}
