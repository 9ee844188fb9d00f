import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow } from "../database.ts";
import { list } from "../fragments.ts";
import { changeTask } from "../transact.ts";

/** Hides from every agent what runs served by `model` wrote, and drops their open proposals and checkpoints. */
export async function retractRunsServedBy(database: Database, model: string): Promise<void> {
  const runs = sql`select id from agent_os.runs where meter->>'servedBy' = ${model}`;
  await database.session.execute(sql`
    update agent_os.event_texts set retracted = true
    where not retracted and id in (select text_id from agent_os.events where run in (${runs}))`);

  await database.session.execute(sql`
    update agent_os.memories set state = 'retracted' where state = 'active'
      and id in (select (data->>'memory')::integer from agent_os.events where type = 'memory.noted' and run in (${runs}))`);

  const affected = sql`
    select id from agent_os.tasks where run in (${runs})
    union select id from agent_os.tasks where not approved and status in ('proposed', 'deferred')
      and id in (select task from agent_os.events where type = 'task.proposed' and run in (${runs}))`;
  const shape = z.object({ ids: z.array(z.int()) });
  const { ids } = await queryRow(database.session, shape, sql`select ${list(affected)} as ids`);
  for (const id of ids) {
    await changeTask(database, id, { actor: "plane", cause: `retracted:${model}` }, (change, task) => {
      if (task?.run)
        change.update(task, "task.retried", { run: null, status: task.approved ? "queued" : task.status });
      else if (task) change.update(task, "task.cancelled", { status: "cancelled", deferredUntil: null });
      return undefined;
    });
  }
}
