import { nameOf } from "../agent.ts";
import type { Change } from "../change.ts";
import { agentOf, type Task, type TaskStatus, taskLabel } from "../task.ts";
import { literal } from "../text.ts";
import { isOutdated, spokenAt, whatNext } from "./move-task.ts";
import type { Situation } from "./situation.ts";

/** New words wake a task in these states. One that the orchestrator stopped stays stopped. */
const WOKEN_BY_INPUT: TaskStatus[] = ["waiting", "review", "done", "failed"];
const HEARS_INPUT: TaskStatus[] = [...WOKEN_BY_INPUT, "queued", "running"];

/** Whether prose in the task's thread goes straight to its agent, with no model reading it first. */
export function takesInput(task: Task): boolean {
  return task.approved && task.assignee !== null && HEARS_INPUT.includes(task.status);
}

/** Stores the orchestrator's words for the task's agent and returns the receipt. */
export function giveInput(
  change: Change,
  situation: Situation,
  task: Task,
  text: string,
  saidAt: Date,
): string {
  // Words that were said before "mark done" and delivered after it must not reopen the task.
  const wasClosedSince = task.status === "done" && isOutdated(task, saidAt);
  const wakes = takesInput(task) && WOKEN_BY_INPUT.includes(task.status) && !wasClosedSince;
  const patch = {
    ...spokenAt(task, saidAt),
    unread: task.unread + 1,
    status: wakes ? "queued" : task.status,
  };
  const told = change.update(task, "task.input", patch, { text: { body: text } });

  const agent = agentOf(told);
  const label = taskLabel(task.id);
  if (agent && ["proposed", "queued", "running"].includes(told.status)) {
    const caveat = told.approved ? whatNext(told, situation) : `${label} is not approved yet.`;
    return `👀 Passed to ${literal(nameOf(situation.agents, agent))}. ${caveat}`.trim();
  }
  if (told.status === "proposed") return `Noted. ${label} is not approved yet.`;
  const next = whatNext(told, situation) || `It stays ${told.status} until you reply \`retry\`.`;
  return `Noted on ${label}. ${next}`;
}
