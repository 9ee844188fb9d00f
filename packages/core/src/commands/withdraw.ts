import { z } from "zod";
import type { Change } from "../change.ts";
import { replyDestination, type Withdrawal } from "../message.ts";
import { notice } from "../post.ts";
import { hasEnded, type Task, taskLabel } from "../task.ts";
import { spokenAt } from "./move-task.ts";
import { Question } from "./question.ts";

/** What a message set in motion, kept in case it is edited or deleted. */
export const Effects = z.object({
  task: z.int().nullable(),
  /** The tasks that it moved, when they are several. */
  moved: z.array(z.int()).optional(),
  resumed: z.array(z.string()),
  /** The memories that its answer named, and where, for "forget that". */
  mentioned: z.array(z.int()).optional(),
  /** Events that an edit or a deletion cannot simply hold, such as a decision or a raised budget. */
  lasting: z.boolean().optional(),
  question: Question.optional(),
  offered: z.string().optional(),
  conversation: z.string().optional(),
});
export type Effects = z.infer<typeof Effects>;

/** An edit or a deletion is never run as a command. What the original started is held, and the human is asked. */
export function withdraw(change: Change, withdrawal: Withdrawal, effects: Effects, task: Task | null): void {
  const { how, place, saidAt } = withdrawal;
  const advice = how === "edited" ? " Edits are never run: send new words as a new message." : "";
  for (const scope of effects.resumed) change.setPause({ scope, paused: true, saidAt });

  if (task && !hasEnded(task) && task.status !== "proposed") {
    const held = { ...spokenAt(task, saidAt), status: "blocked", run: null, deferredUntil: null } as const;
    change.update(task, "task.held", held, { data: { how } });
    const question = `✋ You ${how} a message that moved ${taskLabel(task.id)}, so I have held it. Reply \`retry\` to go on, or \`cancel\`.`;
    change.post({ task: task.id }, notice(question + advice));
  } else if (task) {
    change.update(task, "task.addressed", spokenAt(task, saidAt), { data: { how } });
    const next = hasEnded(task) ? " Reply `retry` to reopen it." : "";
    const state = `You ${how} a message about ${taskLabel(task.id)}, which stays ${task.status}.${next}`;
    change.post({ task: task.id }, notice(state + advice));
  } else if (effects.resumed.length > 0) {
    const question = `⏸️ You ${how} your \`resume\`, so the pause is back. Say \`resume\` to go on.`;
    change.post(replyDestination(place), notice(question));
  } else if (effects.lasting) {
    const state = `You ${how} a command that I had carried out, and what it did stands. Should it? If not, say so in a new message, such as \`revoke 4\` or \`lower budget to $25\`.`;
    change.post(replyDestination(place), notice(state + advice));
  } else if (advice) {
    change.post(replyDestination(place), notice(advice.trim()));
  }
}
