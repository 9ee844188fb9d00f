import { Decision, Memory, Ruling } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { jsonOf, list } from "../fragments.ts";
import { decisions } from "../schema/index.ts";

const DecisionIndex = z.object({
  decisions: z.array(Decision.omit({ body: true })),
  /** Rulings that are not in git yet. */
  waiting: z.array(Ruling),
});

export type DecisionIndex = z.infer<typeof DecisionIndex>;

export function readDecisionIndex(session: Session): Promise<DecisionIndex> {
  const headings = sql`
    select json_build_object('path', path, 'title', title, 'status', status, 'date', date)
    from agent_os.decisions order by path`;
  const waiting = sql`select work->'ruling' from agent_os.jobs where queue = 'repo' and work->>'kind' = 'decide'`;
  return queryRow(
    session,
    DecisionIndex,
    sql`select ${list(headings)} as decisions, ${list(waiting)} as waiting`,
  );
}

export async function findDecision(session: Session, path: string): Promise<Decision | null> {
  const statement = sql`select (select ${jsonOf(decisions)} from agent_os.decisions where path = ${path}) as found`;
  return (await queryRow(session, z.object({ found: Decision.nullable() }), statement)).found;
}

const Corrections = z.object({ found: z.array(Memory.pick({ id: true, text: true })) });

/** Those of `ids` that an agent's skill can take over. One that also binds others is not among them. */
export async function ownCorrections(
  session: Session,
  agent: string,
  ids: number[],
): Promise<Pick<Memory, "id" | "text">[]> {
  if (ids.length === 0) return [];
  const own = sql`
    select json_build_object('id', id, 'text', text) from agent_os.memories
    where id in ${ids} and kind = 'correction' and state = 'active' and owner = ${agent} order by id`;
  return (await queryRow(session, Corrections, sql`select ${list(own)} as found`)).found;
}
