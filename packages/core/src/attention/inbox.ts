import { z } from "zod";
import type { Action } from "../actions/action.ts";
import { Colleague } from "../agent.ts";
import { StoppedBudget } from "../budgets/notices.ts";
import type { Post } from "../post.ts";
import { Task } from "../task.ts";
import { Presence } from "../trust/presence.ts";
import { Thread, Workspace } from "../workspace.ts";

/** A task, and the id of the last event that changed what there is to say about it. */
export const TaskState = z.object({ task: Task, mark: z.int().nullable() });
export type TaskState = z.infer<typeof TaskState>;

/** A call that did not ping, or an absence. */
const Missed = z.object({
  key: z.string(),
  kind: z.enum(["urgent", "prompted", "unprompted", "absence"]),
  isOwed: z.boolean(),
  news: z.string().nullable(),
  channel: z.string().nullable(),
  task: z.int().nullable(),
  thread: Thread.nullable(),
  /** The orchestrator has acted on its task since, and so has seen it. */
  isAnswered: z.boolean(),
});
export type Missed = z.infer<typeof Missed>;

export const Inbox = Presence.extend({
  now: z.coerce.date(),
  workspace: Workspace.nullable(),
  agents: z.array(Colleague),
  stoppedBudgets: z.array(StoppedBudget),
  /** The first of the tasks that wait on the orchestrator, with the words that left each so. */
  waiting: z.array(TaskState.extend({ words: z.string().nullable() })),
  waitingCount: z.int(),
  calls: z.array(Missed),
});
export type Inbox = z.infer<typeof Inbox>;

/** One thing to answer: a request if it has `action`, and otherwise the task itself. */
export type Item = Inbox["waiting"][number] & { action?: Action };

/** An item as a list showed it. Its number is its place. */
export const Listed = z.object({
  task: z.int(),
  mark: z.int().nullable(),
  /** `isShown`: the list held all that it would do. */
  request: z.object({ id: z.uuid(), isShown: z.boolean() }).optional(),
});
export type Listed = z.infer<typeof Listed>;

export const INBOX_HEADING = "📥 **Inbox**";
export const WELCOME_BACK = "👋 **Welcome back**";

export function isAsking({ state }: Action): boolean {
  return state === "asked" || state === "noticed";
}

export function itemsOf({ waiting }: Inbox): Item[] {
  return waiting.flatMap((item) => {
    const requests = item.task.actions.filter(isAsking);
    return requests.length > 0 ? requests.map((action) => ({ ...item, action })) : [item];
  });
}

/** The catch-up that is owed, if any. It spends the allowance only if nothing in it was asked for. */
export function catchUpFor({
  calls,
}: Inbox): { heading: string; ping: Post["ping"]; endsAbsence: boolean } | null {
  const owed = calls.filter(({ isOwed, isAnswered }) => isOwed && !isAnswered);
  if (owed.length === 0) return null;
  const endsAbsence = owed.some(({ kind }) => kind === "absence");
  return {
    heading: endsAbsence ? WELCOME_BACK : "☀️ **During quiet hours**",
    ping: owed.every(({ kind }) => kind === "unprompted") ? "wanted" : "always",
    endsAbsence,
  };
}
