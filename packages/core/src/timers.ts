import { type Change, statusToStart } from "./change.ts";
import { alert, notice } from "./post.ts";
import { type Task, taskLabel } from "./task.ts";

/** A deferred task's time has come. Time never approves: a proposal comes back as a proposal. */
export function resurface(change: Change, task: Task): void {
  if (task.status !== "deferred" || !task.deferredUntil || task.deferredUntil > change.origin.at) return;
  const status = task.approved ? statusToStart(task.assignee) : "proposed";
  change.update(task, "task.resurfaced", { status, deferredUntil: null });
  const next = { proposed: "Yes, no, or later?", queued: "Starting it now.", waiting: "Who should take it?" }[
    status
  ];
  const say = status === "queued" ? notice : alert;
  change.post({ task: task.id }, say(`⏰ ${taskLabel(task.id)} is back. ${next}`));
}
