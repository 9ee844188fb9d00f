import { type Change, mayEndInSilence, type Task, type TaskStatus } from "@agent-os/core";

export type Outcome = "done" | "partial" | "failed" | "timed out";

export interface FinalReport {
  /** Null when the plane reports for an agent that could not. */
  from: string | null;
  outcome: Outcome;
  result: string;
  handoff?: string | undefined;
}

const ENDINGS: Record<Outcome, { status: TaskStatus; footer: string }> = {
  done: { status: "done", footer: "✅ Done · reply to ask for changes" },
  partial: { status: "review", footer: "🟡 Partly done · reply “retry” to continue or “done” to accept" },
  failed: { status: "failed", footer: "⚠️ Failed · reply “retry”, or say what to do differently" },
  "timed out": { status: "failed", footer: "⏱️ Timed out · reply “retry”, or say what to do differently" },
};

/** Ends the run with a report in the task's thread. An answer about a proposal leaves it a proposal. */
export function endWithReport(
  change: Change,
  task: Task,
  { from, outcome, result, handoff }: FinalReport,
): void {
  const details = { text: { body: result, handoff }, data: { outcome } };
  if (!task.approved) {
    change.update(task, "task.answered", { run: null }, details);
    change.post({ task: task.id }, { from, markdown: result, ping: "wanted" });
    return;
  }
  const { status, footer } = ENDINGS[outcome];
  // A cap can end a run with input still unread, and that input is owed a run of its own.
  const { unread, actions } = change.current(task);
  const isPending = actions.length > 0 && outcome === "done";
  const next = unread > 0 ? "queued" : isPending ? "waiting" : status;
  change.update(task, "task.finished", { status: next, run: null }, details);
  const post = {
    from,
    markdown: result,
    footer: isPending ? "⏳ Waiting for the outcome of a request" : footer,
  };
  // A request's own card calls for the orchestrator, and so does the notice of a schedule's first failure.
  const isToldElsewhere = isPending || (status === "failed" && mayEndInSilence(task));
  change.post({ task: task.id }, isToldElsewhere ? post : { ...post, ping: "wanted" });
}

/** Scheduled work that found nothing to say leaves no post, and nothing for a later run to read. */
export function endInSilence(change: Change, task: Task): void {
  change.update(
    task,
    "task.finished",
    { status: "done", run: null },
    { data: { outcome: "done", silent: true } },
  );
}
