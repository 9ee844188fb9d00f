import {
  Concerns,
  Leftovers,
  type Period,
  PLANE_OWNER,
  TOO_MUCH,
  UNANSWERED_AFTER_DAYS,
} from "@agent-os/core";
import { sql } from "drizzle-orm";
import { queryRow, type Session } from "../database.ts";
import { OKR_STANDINGS } from "../okrs/standings.ts";
import { ago } from "../watchdog/cases.ts";
import { endedIn } from "./figures.ts";
import { LISTED_TASK, someOf } from "./lists.ts";
import { isEventIn, leftoversOf } from "./period.ts";
import { STALLED } from "./stalled.ts";

export function readConcerns(
  session: Session,
  period: Period,
  left: Leftovers | null,
): Promise<Concerns & { leftovers: Leftovers }> {
  const stalled = sql`select * from (${STALLED}) work where why = 'silent' or since <= ${ago(UNANSWERED_AFTER_DAYS, "days")}`;
  const parked = sql`
    select coalesce(work->>'kind', 'unreadable') as kind, coalesce(last_error, '') as error, count(*) as jobs
    from agent_os.jobs where parked group by 1, 2`;
  const failingSchedules = sql`
    select id, name, owner, failures, coalesce(last_error, '') as error from agent_os.schedules where failures > 0 and not paused`;
  const pausedSchedules = sql`
    select id, name, owner, fired_through as since from agent_os.schedules
    where paused and owner <> ${PLANE_OWNER} and fired_through <= ${ago(TOO_MUCH.daysSchedulePaused, "days")}`;
  const pausedAgents = sql`
    select scope, said_at as since from agent_os.pauses
    where paused and said_at <= ${ago(TOO_MUCH.daysAgentPaused, "days")}
      and (scope = '*' or scope in (select id from agent_os.agents))`;
  const failingAgents = sql`
    select agent, sum(failed) as failed, count(*) as ended from (
      select agent, 1 as failed from (${endedIn(sql`period`, "failed")}) lost
      union all select agent, 0 from (${endedIn(sql`period`, "done")}) won) endings
    where agent is not null group by agent having sum(failed) >= ${TOO_MUCH.failedTasks} and 2 * sum(failed) >= count(*)`;
  const budgets = sql`
    select data->>'scope' as scope, count(*) as stops from period where type = 'budget.stopped'
    group by 1 having count(*) >= ${TOO_MUCH.budgetStops}`;
  const statement = sql`
    with period as materialized (
      select id, type, task, after, data from agent_os.events
      where ${isEventIn(period, left)} and type in ('task.finished', 'task.closed', 'task.failed', 'budget.stopped'))
    select ${someOf(stalled, "since, task", LISTED_TASK)} as stalled, ${someOf(parked, "jobs desc, kind")} as parked,
      ${someOf(failingSchedules, "failures desc, name")} as "failingSchedules",
      ${someOf(pausedSchedules, "since, name")} as "pausedSchedules", ${someOf(pausedAgents, "since")} as "pausedAgents",
      ${someOf(failingAgents, "failed desc, agent")} as "failingAgents", ${someOf(budgets, "stops desc, scope")} as budgets,
      ${someOf(sql`select path, error from agent_os.files where error is not null`, "path")} as files,
      ${OKR_STANDINGS} as okrs, ${leftoversOf(period)} as leftovers`;
  return queryRow(session, Concerns.extend({ leftovers: Leftovers }), statement);
}
