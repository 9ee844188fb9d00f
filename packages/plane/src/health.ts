import { Vitals } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, rethrowCause, type Session } from "./database.ts";
import { list, NOW } from "./fragments.ts";

const FAILURES = sql`
  select json_build_object('queue', min(queue), 'error', last_error, 'jobs', count(*), 'parked', parked,
    'setbacks', max(outages + failures))
  from agent_os.jobs where last_error is not null
  group by last_error, parked order by parked desc, max(outages + failures) desc limit 20`;

/** Selects from `company`. */
export const VITALS: SQL = sql`json_build_object(
  'now', ${NOW}, 'tickedAt', ticked_at, 'tickFailedAt', tick_failed_at, 'failures', ${list(FAILURES)})`;

const Health = z.object({
  /** The commit of the company repo that is loaded. */
  head: z.string().nullable(),
  /** The id of the connected Slack workspace. */
  team: z.string().nullable(),
  /** Why the repo or the workspace cannot be reached, if one cannot. */
  trouble: z.string().nullable(),
  vitals: Vitals,
});
export type Health = z.infer<typeof Health>;

export function readHealth(session: Session): Promise<Health> {
  const statement = sql`
    select head, workspace->>'team' as team, ${VITALS} as vitals,
      (select min(last_error) from agent_os.jobs where queue in ('repo', 'workspace') and not parked) as trouble
    from agent_os.company`;
  return queryRow(session, Health, statement);
}

/** The tick stamps its time first, so one that fails later would otherwise pass for healthy. */
export async function recordFailedTick(session: Session): Promise<void> {
  await session.execute(sql`update agent_os.company set tick_failed_at = ${NOW}`).catch(rethrowCause);
}
