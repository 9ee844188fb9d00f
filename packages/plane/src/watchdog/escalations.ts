import { Change, type Concern, ESCALATION_GAP_MINUTES, Escalation, escalate } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow } from "../database.ts";
import { list } from "../fragments.ts";
import type { Watch } from "../tick/watch.ts";
import { transact } from "../transact.ts";
import { ago, caseFields, IS_OVERDUE, IS_STUCK, IS_UNANSWERED, PROGRESSED_AT } from "./cases.ts";
import { SETTING, Setting } from "./setting.ts";

const MOST_AT_ONCE = 1_000;

/** The log says what has been raised, and the task's version keeps two ticks from both raising it. */
function unraised(concern: Concern, holds: SQL, episodeStart: SQL): SQL {
  const name = sql.raw(`'${concern}'`);
  return sql`select id, ${name} as concern from agent_os.tasks where ${holds} and not exists (
    select from agent_os.events
    where type = 'task.escalated' and task = tasks.id and at >= ${episodeStart} and data->>'concern' = ${name})`;
}

const UNRAISED = sql`
  ${unraised("stuck", IS_STUCK, PROGRESSED_AT)}
  union all ${unraised("unanswered", IS_UNANSWERED, sql`tasks.moved_at`)}
  union all ${unraised("overdue", IS_OVERDUE, sql`tasks.due`)}`;

const IS_TIME = sql`not exists (
  select from agent_os.events where type = 'task.escalated' and at > ${ago(ESCALATION_GAP_MINUTES, "minutes")})`;

const ESCALATIONS = sql`
  select json_build_object(${caseFields(sql`'stuck' = any (concerns)`)}, 'concerns', concerns)
  from (select id, array_agg(concern order by concern desc) as concerns from (${UNRAISED}) unraised group by id) raised
  join agent_os.tasks using (id)
  where ${IS_TIME} order by concerns = '{unanswered}', priority, id limit ${MOST_AT_ONCE}`;

const Found = Setting.extend({ escalations: z.array(Escalation) });

/** Stuck, overdue and long unanswered tasks. */
export const escalationWatch: Watch = {
  isDue: sql`${IS_TIME} and exists (${UNRAISED})`,
  attend: (database) =>
    transact(database, async (session) => {
      const statement = sql`select ${SETTING}, ${list(ESCALATIONS)} as escalations from agent_os.company`;
      const { escalations, ...setting } = await queryRow(session, Found, statement);
      const change = new Change({ actor: "plane", cause: "tick", at: setting.now });
      escalate(change, escalations, setting);
      return { result: undefined, change };
    }),
};
