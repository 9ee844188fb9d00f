import {
  Colleague,
  type OwnerStanding,
  Schedule,
  type SchedulePlan,
  type ScheduleState,
} from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Write } from "../commit.ts";
import { queryRow, type Session } from "../database.ts";
import { COLLEAGUES, jsonOf, list, NOW } from "../fragments.ts";
import { recordsOf } from "../records.ts";
import { schedules } from "../schema/index.ts";

export const SCHEDULE: SQL = jsonOf(schedules);

export interface Entry {
  schedule: Schedule;
  standing: OwnerStanding;
}

const Registry = z.object({
  now: z.coerce.date(),
  timeZone: z.string(),
  agents: z.array(Colleague),
  entries: z.array(
    z.object({
      schedule: Schedule,
      standing: z.object({ exists: z.boolean(), unansweredProposals: z.int() }),
    }),
  ),
});

export function unansweredProposals(agent: SQL): SQL {
  return sql`(select count(*)::integer from agent_os.tasks where status = 'proposed' and created_by = 'agent:' || ${agent})`;
}

export function readRegistry(
  session: Session,
  where: SQL,
  limit: number | null = null,
): Promise<z.infer<typeof Registry>> {
  const entries = sql`
    select json_build_object('schedule', ${SCHEDULE}, 'standing', json_build_object(
      'exists', exists (select from agent_os.agents where id = owner), 'unansweredProposals', ${unansweredProposals(sql`owner`)}))
    from agent_os.schedules where ${where} order by id limit ${limit}`;
  const statement = sql`
    select ${NOW} as now, time_zone as "timeZone", ${COLLEAGUES} as agents, ${list(entries)} as entries from agent_os.company`;
  return queryRow(session, Registry, statement);
}

/** Refuses the commit if any has changed since it was read, which is what makes a slot fire once. */
export function updating(changed: [Schedule, Partial<ScheduleState>][]): Write {
  const rows = changed.map(([schedule, patch]) => ({ ...schedule, ...patch, version: schedule.version + 1 }));
  const { names, select } = recordsOf(schedules, rows);
  const statement = sql`
    update agent_os.schedules set (${names()}) = (${names("next.")}) from (${select}) next
    where schedules.id = next.id and schedules.version = next.version - 1 returning schedules.id`;
  return { statement, orRefuse: "stale task", rows: rows.length };
}

const IS_SAME = sql`stored.owner = plan.owner and lower(stored.name) = lower(plan.name)`;

/** Adds or rewrites schedules. A new timing counts from now; a pause and a count of failures stay. */
export function saving(plans: SchedulePlan[], timeZone: string): SQL {
  const { names, select } = recordsOf(schedules, plans, ["owner", "name", "declaredIn", "timing", "duty"]);
  const isRetimed = sql`(stored.timing - 'words' <> excluded.timing - 'words'
    or not stored.timing ? 'timeZone' and (select time_zone from agent_os.company) <> ${timeZone})`;
  // An upsert would use up a number for each row that it finds, and people read these numbers.
  return sql`
    insert into agent_os.schedules as stored (id, ${names()})
    select coalesce((select id from agent_os.schedules stored where ${IS_SAME}), nextval('agent_os.schedules_id_seq')), plan.*
    from (${select}) plan
    on conflict (group_id, owner, lower(name)) do update
    set (${names()}) = (${names("excluded.")}), version = stored.version + 1, next_at = null,
      fired_through = case when ${isRetimed} then ${NOW} else stored.fired_through end
    where (${names("stored.")}) is distinct from (${names("excluded.")}) or ${isRetimed}`;
}

/** Makes the registry match what the company repo declares. Those made in chat follow a new time zone too. */
export function declaring(plans: SchedulePlan[], timeZone: string): SQL[] {
  const { select } = recordsOf(schedules, plans, ["owner", "name"]);
  const isUndeclared = sql`not exists (select from (${select}) plan where ${IS_SAME})`;
  return [
    saving(plans, timeZone),
    sql`delete from agent_os.schedules stored where declared_in is not null and ${isUndeclared}`,
    sql`update agent_os.schedules stored set version = version + 1, next_at = null, fired_through = ${NOW}
      where declared_in is null and ${isUndeclared} and not timing ? 'timeZone'
        and (select time_zone from agent_os.company) <> ${timeZone}`,
  ];
}
