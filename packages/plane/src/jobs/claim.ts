import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { fromNow, NOW } from "../fragments.ts";
import { isHeld, LEASE_MS, Lease } from "./lease.ts";
import { IS_NEXT_IN_STRAND, isQueueOpen } from "./ready.ts";

const Claim = z.object({
  lease: Lease.nullable(),
  /** With a lease: more is ready, for another seat to take. */
  hasMore: z.boolean(),
  /** With no lease: when to look again, or null when the queue is empty or paused. */
  nextDueInMs: z.number().nullable(),
});
export type Claim = z.infer<typeof Claim>;

/**
 * Takes the queue's next job. A holder works one job at a time, so anything it still holds was
 * left by a crash and is taken back at once. Taking over a held job counts as one of its failures.
 */
export function claimJob(session: Session, queue: string, holder: string): Promise<Claim> {
  const inLine = sql`jobs.queue = ${queue} and ${IS_NEXT_IN_STRAND} and (select is_open from line)`;
  const statement = sql`
    with line as (select ${NOW} as now, ${isQueueOpen(sql`${queue}::text`)} as is_open),
    next as (
      select id, unsure_since from agent_os.jobs
      where ${inLine} and (due_at <= (select now from line) or holder = ${holder})
      order by priority, id limit 1 for update skip locked
    ), claimed as (
      update agent_os.jobs
      set holder = ${holder}, key = null, attempt = attempt + 1, failures = failures + (holder is not null)::integer,
        due_at = ${fromNow(LEASE_MS)}, unsure_since = line.now
      from next, line where jobs.id = next.id
      returning json_build_object(
        'id', jobs.id, 'attempt', attempt, 'work', work, 'failures', failures, 'outages', outages,
        'createdAt', created_at, 'ageMs', extract(epoch from line.now - created_at) * 1000,
        'unsureForMs', extract(epoch from line.now - next.unsure_since) * 1000) as lease
    )
    select (select lease from claimed) as lease,
      exists (select from agent_os.jobs, next
        where ${inLine} and jobs.id <> next.id and due_at <= (select now from line)) as "hasMore",
      (select (extract(epoch from min(due_at) - (select now from line)) * 1000)::float8 from agent_os.jobs
        where not exists (select from next) and ${inLine}) as "nextDueInMs"`;
  return queryRow(session, Claim, statement);
}

export async function finishJob(session: Session, lease: Lease): Promise<void> {
  await session.execute(sql`delete from agent_os.jobs where ${isHeld(lease)}`);
}
