import { failAction } from "../actions/lifecycle.ts";
import type { Change } from "../change.ts";
import { hasEnded, type Task } from "../task.ts";

export interface Interruption {
  /** The whole task is being erased. */
  isWhole: boolean;
  /** Runs whose transcripts go. */
  runs: ReadonlySet<string>;
  /** Actions whose requests change. */
  actions: ReadonlySet<string>;
}

/** Stops whatever could write a task's erased words back, or act on what is left of them. */
export function interruptForErasure(
  change: Change,
  task: Task,
  { isWhole, runs, actions }: Interruption,
): void {
  // A run cannot go on from an altered transcript, so a new one starts. A proposal's has its question to answer again.
  const again = task.approved
    ? { status: task.status === "running" ? "queued" : task.status }
    : { unread: Math.max(task.unread, 1) };
  const ending = hasEnded(task) ? {} : ({ status: "cancelled", run: null, deferredUntil: null } as const);
  const restart = task.run !== null && runs.has(task.run) ? { ...again, run: null } : {};
  change.update(task, "task.erased", isWhole ? ending : restart);

  // A grant covers exactly what was shown.
  for (const action of change.actionsOf(task).filter(({ id }) => actions.has(id))) {
    const doubt = action.state === "executing" ? " It had begun, and may have gone through." : "";
    failAction(change, task, action, `Personal data in it was erased.${doubt}`);
  }
  if (task.card) change.enqueue({ kind: "card", task: task.id });
}
