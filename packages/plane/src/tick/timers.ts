import { actionDue, resurface } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { readPresence } from "../attention/presence.ts";
import { NOW } from "../fragments.ts";
import { changeTask } from "../transact.ts";
import { type Watch, watchOver } from "./watch.ts";

const TASKS_WHOSE_TIME_HAS_COME = sql`
  select id from agent_os.tasks where status = 'deferred' and deferred_until <= ${NOW}
  union select task from agent_os.actions where state in ('asked', 'deferred', 'noticed') and due_at <= ${NOW} limit 200`;

/** Deferrals, undo windows and expiries. */
export const timerWatch: Watch = watchOver(TASKS_WHOSE_TIME_HAS_COME, z.int(), (database, id) =>
  changeTask(database, id, { actor: "plane", cause: "tick" }, async (change, task, session) => {
    if (!task) return undefined;
    resurface(change, task);
    if (task.actions.length === 0) return undefined;
    const presence = await readPresence(session);
    for (const action of task.actions) actionDue(change, task, action, presence);
    return undefined;
  }),
);
