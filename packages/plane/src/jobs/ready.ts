import { AGENT_QUEUE_PREFIX, EVERYONE } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";

/** The job is first in its strand. */
export const IS_NEXT_IN_STRAND: SQL = sql.raw(`not jobs.parked and not exists (
  select from agent_os.jobs earlier
  where earlier.strand = jobs.strand and earlier.id < jobs.id and not earlier.parked)`);

export function isQueueOpen(queue: SQL): SQL {
  const prefix = sql.raw(`'${AGENT_QUEUE_PREFIX}'`);
  return sql`not exists (
    select from agent_os.pauses where paused and starts_with(${queue}, ${prefix})
      and (scope = ${sql.raw(`'${EVERYONE}'`)} or ${queue} = ${prefix} || scope))`;
}
