import { VERDICTS } from "../actions/answer-action.ts";
import type { GrammarContext, Intent } from "../commands/command.ts";
import { parseIntent } from "../grammar/parse-intent.ts";

export type Team = Omit<GrammarContext, "inTaskThread">;

const PROSE: Intent = { type: "prose" };

/** What the words after a number mean: what they would in the item's thread, except that a name alone routes it. */
export function meaningOf(words: string, context: GrammarContext): Intent {
  if (!words) return PROSE;
  const intent = parseIntent(words, context);
  // "2 cancel T-9" names two things.
  if (intent.type === "move") return intent.task === null ? intent : PROSE;
  const routed = parseIntent(`route to ${words.replace(/^(?:to|for) /i, "")}`, context);
  if (routed.type === "move" && routed.task === null) return { ...routed, conversational: true };
  if (/^to \S+$/i.test(words) && routed.type === "unclear") return routed;
  return intent.type === "unclear" ? intent : PROSE;
}

/** One yes, no or later, and nothing else. */
export function isVerdict(intent: Intent): boolean {
  return (
    intent.type === "move" &&
    intent.commands.length === 1 &&
    intent.commands.every(({ type }) => VERDICTS.includes(type))
  );
}
