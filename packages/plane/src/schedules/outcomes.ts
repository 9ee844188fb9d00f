import { Change, Colleague, countOutcomes, Schedule, Task, taskLink, Workspace } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow } from "../database.ts";
import { COLLEAGUES, IS_OPEN, list, NOW, TASK } from "../fragments.ts";
import { nextTaskId } from "../tasks.ts";
import { type Watch, watchOver } from "../tick/watch.ts";
import { transact } from "../transact.ts";
import { SCHEDULE, updating } from "./registry.ts";

const SETTLED = sql`from agent_os.tasks where tasks.id = any (open_tasks) and (status = 'review' or not ${IS_OPEN})`;

/** Comes before firing, since a schedule does not fire while it has a task open. */
export const scheduleOutcomeWatch: Watch = watchOver(
  sql`select id from agent_os.schedules where open_tasks <> '{}' and exists (select ${SETTLED})`,
  z.int(),
  countSettled,
);

const Found = z.object({
  now: z.coerce.date(),
  workspace: Workspace.nullable(),
  agents: z.array(Colleague),
  schedule: Schedule,
  settled: z.array(Task),
  isRepairOpen: z.boolean(),
});

function countSettled(database: Database, id: number): Promise<void> {
  const statement = sql`select (
    select json_build_object('now', ${NOW}, 'workspace', workspace, 'agents', ${COLLEAGUES}, 'schedule', ${SCHEDULE},
      'settled', ${list(sql`select ${TASK} ${SETTLED}`)},
      'isRepairOpen', exists (select from agent_os.tasks where tasks.id = repair_task and ${IS_OPEN}))
    from agent_os.schedules, agent_os.company where id = ${id}) as found`;
  return transact(database, async (session) => {
    const { found } = await queryRow(session, z.object({ found: Found.nullable() }), statement);
    if (!found?.settled.length) return { result: undefined };
    const change = new Change({ actor: "plane", cause: "schedule", at: found.now });
    const patch = await countOutcomes(change, found.schedule, {
      ...found,
      link: (task) => taskLink(found, task),
      nextTaskId: () => nextTaskId(session),
    });
    return { result: undefined, change, alongside: [updating([[found.schedule, patch]])] };
  });
}
