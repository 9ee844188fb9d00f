import type { GrammarContext } from "../commands/command.ts";
import type { Clock } from "./clock.ts";
import { type Match, phraseReader } from "./phrases.ts";
import type { Token } from "./tokens.ts";
import type { Clause } from "./vocabulary.ts";
import { timeWordsAt, type When, whenOf } from "./when.ts";

/** What is due on Friday is not late until Friday is over. */
const END_OF_DAY: Clock = { hour: 23, minute: 59, isAmbiguous: false };

const readOpening = phraseReader<"set" | "clear">([
  ["set", "(it's|its|it is|this is|is|make it|) due (by|), (set|) (the|) (due date|deadline) (to|is|)"],
  ["set", "due it (by|)"],
  ["clear", "(no|clear|remove|drop) (the|) (due date|deadline)"],
]);

/** A deadline in the words of a deferral, such as "friday" or "2027-03-15 4pm". */
export function deadlineOf(words: string, context: Pick<GrammarContext, "now" | "timeZone">): When | null {
  return whenOf(words, context, END_OF_DAY);
}

/** "due friday" or "no due date". */
export function readDue(tokens: readonly Token[], at: number, context: GrammarContext): Match<Clause> | null {
  const opening = readOpening(tokens, at);
  if (!opening) return null;
  const clause = { kind: "due", explicit: true } as const;
  if (opening.meaning === "clear")
    return { meaning: { ...clause, command: { type: "due", at: null } }, next: opening.next };
  const time = timeWordsAt(tokens, opening.next);
  const when = time.length > 0 && deadlineOf(time.join(" "), context);
  if (!when) return null;
  const outcome = "until" in when ? { command: { type: "due", at: when.until } as const } : when;
  return { meaning: { ...clause, ...outcome }, next: opening.next + time.length };
}
