import { actionDue, Change, resurface } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { tendBudgets } from "./budgets/holds.ts";
import { commit } from "./commit.ts";
import { type Database, queryRow } from "./database.ts";
import { START_OF_LOG, settledAfter } from "./events.ts";
import { list, NOW } from "./fragments.ts";
import { ABANDONED_RUNS, AbandonedRun, endAbandonedRun } from "./runs/abandoned.ts";
import { changeTask } from "./transact.ts";
import { readPresence } from "./trust/policy.ts";

/**
 * The tick has been silent for long enough that Slack may have given up on a delivery.
 * A `pause` or a `cancel` could be among the missed, so no run starts until they are fetched. Selects from `company`.
 */
export const MAY_HAVE_MISSED_MESSAGES: SQL = sql`(company.workspace is not null
  and (company.catching_up or greatest(company.ticked_at, company.swept_at) < ${NOW} - interval '3 minutes'))`;

const Due = z.object({
  now: z.coerce.date(),
  needsConnect: z.boolean(),
  needsSweep: z.boolean(),
  needsFirehose: z.boolean(),
  deferred: z.array(z.int()),
  abandoned: z.array(AbandonedRun),
  queues: z.array(z.string()),
});

/** Finds what is due and wakes its lanes, including any whose wake-up was lost or whose lease has run out. */
export async function tick(database: Database): Promise<void> {
  const deferred = sql`
    select id from agent_os.tasks where status = 'deferred' and deferred_until <= ${NOW}
    union select task from agent_os.actions where state in ('asked', 'deferred', 'noticed') and due_at <= ${NOW} limit 200`;
  // Held jobs count too: their lane may have restarted, and then takes its own back without waiting.
  const queues = sql`
    select distinct queue from agent_os.ready_jobs
    where holder is not null or due_at <= ${NOW} + interval '1 minute'`;
  const statement = sql`
    update agent_os.company set ticked_at = ${NOW}, catching_up = ${MAY_HAVE_MISSED_MESSAGES}
    returning ${NOW} as now, workspace is null as "needsConnect",
      workspace is not null and (catching_up or swept_at < ${NOW} - interval '15 minutes') as "needsSweep",
      workspace is not null and exists (select from agent_os.events
        where ${settledAfter(sql`coalesce(firehose_cursor, ${START_OF_LOG})`)}) as "needsFirehose",
      ${list(deferred)} as deferred, ${list(ABANDONED_RUNS)} as abandoned, ${list(queues)} as queues`;
  const due = await queryRow(database.session, Due, statement);

  const origin = { actor: "plane", cause: "tick" } as const;
  const change = new Change({ ...origin, at: due.now });
  // GitHub never redelivers a webhook, so the mirror is compared with the branch on every tick.
  change.enqueue({ kind: "sync" });
  // Only the runner knows whether an embedding model is set, and which.
  change.enqueue({ kind: "index" });
  if (due.needsConnect) change.enqueue({ kind: "connect" });
  if (due.needsSweep) change.enqueue({ kind: "sweep" });
  if (due.needsFirehose) change.enqueue({ kind: "firehose" });
  database.onWork([...new Set([...due.queues, ...(await commit(database.session, change))])]);

  await tendBudgets(database);
  for (const run of due.abandoned) await endAbandonedRun(database, run);
  for (const id of due.deferred) {
    await changeTask(database, id, origin, async (change, task, session) => {
      if (!task) return undefined;
      resurface(change, task);
      for (const action of task.actions) actionDue(change, task, action, await readPresence(session));
      return undefined;
    });
  }
}
