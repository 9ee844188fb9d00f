import { EVERYONE, TOO_MUCH } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { IS_OPEN, NOW } from "../fragments.ts";

export function daysAgo(days: number): SQL {
  return sql`${NOW} - ${days}::integer * interval '24 hours'`;
}

/** Open tasks that are going nowhere: `task`, `why` and `since`. All but the `silent` ones wait on the orchestrator. */
export const STALLED: SQL = sql`
  select task, why, since from (
    select id as task, case
        when status = 'proposed' then 'proposal'
        when status = 'review' then 'review'
        when status = 'blocked' then 'held'
        when assignee is null then 'unassigned'
        when request = 'asked' then 'request'
        when request = 'deferred' then null
        when status = 'waiting' and request is null then 'question'
        when exists (select from agent_os.budget_holds where run = tasks.run) then 'budget'
        when exists (select from agent_os.pauses where paused and scope in (${EVERYONE}, assignee)) then 'paused'
        else 'silent' end as why,
      coalesce((
        select at from agent_os.events
        where task = tasks.id and (after ? 'status' or (tasks.status = 'running' and actor like 'agent:%'))
        order by events.id desc limit 1), created_at) as since
    from agent_os.tasks left join lateral (
      select state as request from agent_os.actions
      where task = tasks.id and state in ('asked', 'deferred', 'noticed', 'granted', 'executing')
      order by state <> 'asked' limit 1) open_request on true
    where ${IS_OPEN} and status <> 'deferred' offset 0
  ) open_work where why <> 'silent' or (why = 'silent' and since <= (select ${daysAgo(TOO_MUCH.daysSilent)}))`;
