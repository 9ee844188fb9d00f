import type { GrammarContext, Intent } from "../commands/command.ts";
import { readClauses } from "./clauses.ts";
import { combine } from "./combine.ts";
import { parseReasonedRejection } from "./reason.ts";
import type { Utterance } from "./tokens.ts";

/** Commands for a task, or mere thanks. */
export function parseMove(utterance: Utterance, context: GrammarContext): Intent | null {
  const read = readClauses(utterance, context);
  const clauses = read.map(({ meaning }) => meaning);
  const isWhole = read.at(-1)?.next === utterance.tokens.length;
  // With no punctuation after it, "no" negates: "no cancel" may mean "do not cancel".
  const isNegated = read.some(
    ({ meaning, next }, index) =>
      meaning.kind === "reject" &&
      clauses[index + 1]?.kind === "cancel" &&
      !utterance.tokens[next]?.afterBreak,
  );
  const whole = isWhole && !isNegated ? combine(clauses, utterance.tokens) : null;
  return whole ?? parseReasonedRejection(utterance, read, context);
}
