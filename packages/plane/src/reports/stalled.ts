import { type SQL, sql } from "drizzle-orm";
import { IS_OPEN } from "../fragments.ts";
import {
  IS_HELD_BY_BUDGET,
  IS_STUCK,
  IS_UNDER_WAY,
  isPausedAgent,
  PROGRESSED_AT,
  WAITS_ON_HUMAN,
} from "../watchdog/cases.ts";

/** Open tasks that are going nowhere: `task`, `why` and `since`. All but the `silent` ones wait on the orchestrator. */
export const STALLED: SQL = sql`
  select * from (
    select id as task, ${PROGRESSED_AT} as since, case
        when ${WAITS_ON_HUMAN} then case
          when status = 'proposed' then 'proposal'
          when status = 'review' then 'review'
          when status = 'blocked' then 'held'
          when assignee is null then 'unassigned'
          when exists (select from agent_os.actions where task = tasks.id and state = 'asked') then 'request'
          else 'question' end
        when not ${IS_UNDER_WAY} then null
        when ${IS_HELD_BY_BUDGET} then 'budget'
        when ${isPausedAgent(sql`tasks.assignee`)} then 'paused'
        when ${IS_STUCK} then 'silent' end as why
    from agent_os.tasks, agent_os.company where ${IS_OPEN} offset 0
  ) open_work where why is not null`;
