import { z } from "zod";
import { awaitsHuman } from "../actions/action.ts";
import type { Message } from "../message.ts";
import { type Button, ButtonPress } from "../post.ts";
import type { Task } from "../task.ts";
import type { Intent } from "./command.ts";

/** What a receipt asked, as the buttons that a typed yes and a typed no stand for. */
export const Question = z.object({ yes: ButtonPress, no: ButtonPress.optional(), askedAt: z.coerce.date() });
export type Question = z.infer<typeof Question>;

/** In a task's thread, a yes that comes later than this may well be about the task again. */
const FRESH_MS = 30 * 60_000;

export function questionOf(buttons: Button[] | undefined, askedAt: Date): Question | undefined {
  const yes = buttons?.find(({ primary }) => primary)?.press;
  return (
    yes && { yes, no: buttons?.find(({ label }) => label === "No" || label === "Cancel")?.press, askedAt }
  );
}

/**
 * A bare yes or no right after we asked something answers that, and not the task or a request in the same thread.
 * Returns the message as that button's press, or null if it is no such answer.
 */
export function asAnswer(
  message: Message,
  intent: Intent,
  question: Question,
  task: Task | null,
): Message | "ambiguous" | null {
  const [command, another] = intent.type === "move" && intent.task === null ? intent.commands : [];
  // What has a Confirm button is found by `confirm` itself, which looks for the latest of every kind.
  const isConfirmed = intent.type === "confirm" && !question.yes.text.startsWith("confirm");
  const isYes = isConfirmed || (!another && command?.type === "approve");
  const isNo = !another && (command?.type === "reject" || command?.type === "cancel");
  const press = isYes ? question.yes : isNo ? question.no : undefined;
  if (!press) return null;

  const waiting = task?.actions.filter(awaitsHuman) ?? [];
  const isFresh = message.saidAt.getTime() - question.askedAt.getTime() < FRESH_MS;
  const isOvertaken = waiting.some(({ card }) => Number(card) * 1000 > question.askedAt.getTime());
  if (task && intent.type !== "confirm" && (!isFresh || isOvertaken))
    return isYes && waiting.length > 0 ? "ambiguous" : null;
  return { ...message, form: "button", text: press.text, preview: press.preview ?? null };
}
