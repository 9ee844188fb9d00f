import { type ActionRequest, type Policy, type Rule, Ruling, readRule, Source, Tally } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { list, NOW } from "../fragments.ts";

const Stored = z.object({
  timeZone: z.string(),
  committed: z.array(Source),
  rulings: z.array(Ruling),
  tallies: z.array(Tally),
  isRepeat: z.boolean(),
  isRestored: z.boolean(),
  actionsBegun: z.int(),
});

export interface PolicyNow extends Policy {
  /** The task has already done the same to the same target. */
  isRepeat: boolean;
  isRestored: boolean;
  /** Counts every action begun, so that two cannot both take the last place under a rate. */
  actionsBegun: number;
}

/** Everything that the gate judges by, in one read. `about.action` is left out of the counts. */
export async function readPolicy(
  session: Session,
  about?: { task: number; request: Pick<ActionRequest, "class" | "target">; action?: string },
): Promise<PolicyNow> {
  const committed = sql`
    select json_build_object('path', path, 'title', title, 'rules', rules)
    from agent_os.decisions where status = 'accepted' and rules is not null order by path`;
  // A ruling binds from the moment it is acknowledged, and its job is the record of it until git has it.
  const rulings = sql`select work->'ruling' from agent_os.jobs where work->>'kind' = 'decide' order by id`;
  const others = sql`id is distinct from ${about?.action ?? null}::uuid`;
  const since = (period: string): SQL =>
    sql`count(*) filter (where begun_at > ${NOW} - interval '1 ${sql.raw(period)}')`;
  const tallies = sql`
    select json_build_object('agent', agent, 'class', class, 'hour', ${since("hour")}, 'day', ${since("day")}, 'week', count(*))
    from agent_os.actions where begun_at > ${NOW} - interval '1 week' and ${others} group by agent, class`;
  const isRepeat = about
    ? sql`exists (select from agent_os.actions where task = ${about.task} and class = ${about.request.class}
        and request->>'target' = ${about.request.target} and begun_at is not null and ${others})`
    : sql`false`;
  const statement = sql`
    select time_zone as "timeZone", actions_begun as "actionsBegun", ${list(committed)} as committed,
      ${list(rulings)} as rulings, ${list(tallies)} as tallies, ${isRepeat} as "isRepeat",
      coalesce(${about?.task ?? null} <= last_restored_task, false) as "isRestored"
    from agent_os.company`;
  const { rulings: pending, ...stored } = await queryRow(session, Stored, statement);
  return { ...stored, pending: pending.map(effectOf) };
}

function effectOf(ruling: Ruling): Policy["pending"][number] {
  const retires = "path" in ruling ? ruling.path : null;
  if (!("draft" in ruling)) return { adds: null, retires };
  const written = z.array(z.unknown()).catch([]).parse(ruling.draft.frontMatter?.rules);
  const rules = written.map(readRule).filter((rule): rule is Rule => !("fault" in rule));
  return { adds: rules.length > 0 ? { path: null, title: ruling.draft.title, rules } : null, retires };
}
