import type { Change } from "../change.ts";
import { LIMITS } from "../limits.ts";
import { alert } from "../post.ts";
import { type Task, taskLabel } from "../task.ts";
import { literal } from "../text.ts";

const MAX_FRUITLESS_RUNS = 4;

/** Keeps a task that is going in circles from starting another run. Returns whether it did. */
export function stopLoop(change: Change, task: Task, agentName: string, fruitlessRuns: number): boolean {
  const isSelfWoken = task.hops > LIMITS.handoffsWithoutHuman;
  if (!task.approved || !(isSelfWoken || fruitlessRuns >= MAX_FRUITLESS_RUNS)) return false;
  // Holding it would withdraw its open requests. The last of their outcomes brings it back here.
  if (task.actions.length > 0) {
    change.update(task, "task.held", { status: "waiting" });
    return true;
  }
  const cause = isSelfWoken
    ? "Agents kept waking it with no word from you."
    : `${literal(agentName)} has had ${fruitlessRuns} runs in a row with no result and no word from you.`;
  change.update(task, "task.looped", { status: "blocked" }, { text: { body: cause } });
  const next = "Reply `retry` to go on, or `cancel`.";
  change.post({ task: task.id }, alert(`🔁 I am holding ${taskLabel(task.id)}. ${cause} ${next}`));
  return true;
}

/** Tells the orchestrator of a hand-off that the gate refuses for its hops. It counts as one, so this is said once. */
export function reportRefusedHandOff(change: Change, task: Task): void {
  if (task.hops !== LIMITS.handoffsWithoutHuman) return;
  const cause = `${taskLabel(task.id)} has changed hands ${task.hops} times with no word from you.`;
  change.update(task, "task.looped", { hops: task.hops + 1 }, { text: { body: cause } });
  change.post({ task: task.id }, alert(`🔁 ${cause} It goes to nobody else until you reply.`));
}
