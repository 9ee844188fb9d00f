import { charged, Meter } from "@agent-os/core";
import { and, eq, not, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { isRefused } from "../commit.ts";
import type { Database } from "../database.ts";
import { jsonOf } from "../fragments.ts";
import { runs } from "../schema/index.ts";
import { type Watch, watchOver } from "../tick/watch.ts";
import { changeTask } from "../transact.ts";

const AbandonedRun = z.object({
  id: z.uuid(),
  task: z.int(),
  agent: z.string(),
  model: z.string(),
  meter: Meter,
});

/** Runs that lost their task while no lane was working them: given up, or cancelled while paused. */
const ABANDONED_RUNS: SQL = sql`
  select ${jsonOf(runs)}::jsonb - 'prompt' from agent_os.runs join agent_os.tasks on tasks.id = runs.task
  where not ended and tasks.run is distinct from runs.id
    and not exists (select from agent_os.jobs where strand = concat('run:', task, ':', agent) and not parked)
  limit 200`;

export const abandonedRunWatch: Watch = watchOver(ABANDONED_RUNS, AbandonedRun, endAbandonedRun);

/** Logs what such a run cost. */
async function endAbandonedRun(database: Database, run: z.infer<typeof AbandonedRun>): Promise<void> {
  const origin = { actor: `agent:${run.agent}`, cause: `run:${run.id}`, run: run.id } as const;
  await changeTask(database, run.task, origin, (change, task, session) => {
    if (task)
      change.update(task, "run.ended", {}, { data: { model: run.model, ...charged(run.meter, null) } });
    const ending = session
      .update(runs)
      .set({ ended: true })
      .where(and(eq(runs.id, run.id), not(runs.ended)));
    return [{ statement: ending.returning({ id: runs.id }), orRefuse: "duplicate" }];
  }).catch((error) => {
    if (!isRefused(error, "duplicate")) throw error;
  });
}
