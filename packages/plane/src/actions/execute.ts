import {
  type Action,
  type Change,
  completeAction,
  type Executed,
  type Executor,
  errorMessage,
  failAction,
  Hopeless,
  MAX_FAILURES,
  Outage,
  Postponed,
  permissionFor,
  requestAction,
  type Task,
  type WorkOf,
} from "@agent-os/core";
import type { Write } from "../commit.ts";
import type { Database, Session } from "../database.ts";
import { finishing, keeping, type Lease } from "../jobs/lease.ts";
import { retiring } from "../memories/note.ts";
import { changeTask } from "../transact.ts";

/** Spends an action's grant and carries it out. The intent is committed first, and its id is the key outside. */
export async function executeAction(
  { database, lease }: { database: Database; lease: Lease },
  work: WorkOf<"act">,
  executors: Record<string, Executor>,
): Promise<void> {
  const origin = { actor: `agent:${work.agent}`, cause: `action:${work.action}` } as const;
  const step = (
    decide: (change: Change, task: Task, action: Action, session: Session) => Write[],
  ): Promise<void> =>
    changeTask(database, work.task, origin, (change, task, session) => {
      const action = task?.actions.find(({ id }) => id === work.action);
      return task && action ? decide(change, task, action, session) : undefined;
    });

  const claimed: { action?: Action | undefined } = {};
  await step((change, task, action, session) => {
    if (action.state === "granted") change.updateAction(task, action, { state: "executing" });
    claimed.action = action.state === "granted" || action.state === "executing" ? action : undefined;
    return [keeping(session, lease)];
  });
  if (!claimed.action) return;

  const outcome = await attempt(executors[claimed.action.class], claimed.action, lease);
  await step((change, task, action, session) => {
    if (typeof outcome === "string") {
      failAction(change, task, action, outcome);
      return [finishing(session, lease)];
    }
    const { followUp, mergedCorrections = [] } = outcome;
    if (followUp) {
      // The agent hears once, when the whole of what it asked for is settled.
      change.updateAction(task, action, { state: "done", undo: outcome.undo ?? null });
      requestAction(change, task, action.agent, followUp, permissionFor(followUp));
    } else {
      completeAction(change, task, action, outcome);
    }
    return [finishing(session, lease), ...retiring(session, change, mergedCorrections, "merged")];
  });
}

/** What was done, or why it never will be. */
async function attempt(
  executor: Executor | undefined,
  action: Action,
  lease: Lease,
): Promise<Executed | string> {
  if (!executor) return `Nothing is set up to carry out ${action.class}.`;
  try {
    return await executor.execute(action);
  } catch (error) {
    const isHeld = error instanceof Outage || error instanceof Postponed;
    if (error instanceof Hopeless || (!isHeld && lease.failures + 1 >= MAX_FAILURES))
      return errorMessage(error);
    throw error;
  }
}
