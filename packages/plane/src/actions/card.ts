import { Action, actionShown } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { readPresence } from "../attention/presence.ts";
import { type Database, queryRow, type Session } from "../database.ts";
import { ACTION } from "../fragments.ts";
import { keeping, type Lease } from "../jobs/lease.ts";
import { changeTask } from "../transact.ts";

export async function readAction(session: Session, id: string): Promise<Action> {
  const statement = sql`select ${ACTION} as action from agent_os.actions where id = ${id}`;
  return (await queryRow(session, z.object({ action: Action }), statement)).action;
}

/** The request is now known to be on the orchestrator's screen. */
export function recordActionCard(
  database: Database,
  lease: Lease,
  shown: Action,
  card: string,
): Promise<void> {
  return changeTask(
    database,
    shown.task,
    { actor: "plane", cause: `job:${lease.id}` },
    async (change, task, session) => {
      const open = task?.actions.find(({ id }) => id === shown.id);
      if (task && open) actionShown(change, task, open, card, await readPresence(session));
      // One that was settled meanwhile still needs its card, to be redrawn without buttons.
      const settled = { statement: sql`update agent_os.actions set card = ${card} where id = ${shown.id}` };
      return open ? [keeping(session, lease)] : [keeping(session, lease), settled];
    },
  );
}
