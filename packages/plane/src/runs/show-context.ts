import { describeParts, literal, nameOf, Part, type Situation, taskLabel } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";

const Given = z.object({ id: z.uuid(), task: z.int(), agent: z.string(), parts: z.array(Part) });
export type Given = z.infer<typeof Given>;

/** All that the latest matching run was given, what it recalled and opened included. */
export async function findGiven(
  session: Session,
  agent: string | null,
  task: number | null,
): Promise<Given | null> {
  const statement = sql`select (
    select json_build_object('id', id, 'task', task, 'agent', agent, 'parts', shared_prompts.parts || given)
    from agent_os.runs join agent_os.shared_prompts on shared_prompts.hash = runs.shared
    where ${agent ? sql`agent = ${agent}` : sql`true`} and ${task ? sql`task = ${task}` : sql`true`}
    order by started_at desc limit 1) as run`;
  return (await queryRow(session, z.object({ run: Given.nullable() }), statement)).run;
}

export async function showContext(
  session: Session,
  { agents }: Situation,
  agent: string | null,
  task: number | null,
): Promise<string> {
  if (!agent && !task) return "Whose? Say it like `context kai T-42`.";
  const run = await findGiven(session, agent, task);
  if (!run) {
    const who = agent ? literal(nameOf(agents, agent)) : "Nobody";
    return `${who} has ${agent ? "not " : ""}had a run${task ? ` on ${taskLabel(task)}` : ""} yet, so there is no context to show.`;
  }
  return `**${literal(nameOf(agents, run.agent))}'s last run on ${taskLabel(run.task)}** was given ${describeParts(run.parts)}`;
}
