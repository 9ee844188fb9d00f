import type { GrammarContext } from "../commands/command.ts";
import { type Match, phraseReader } from "./phrases.ts";
import type { Token } from "./tokens.ts";
import { type Clause, IT } from "./vocabulary.ts";
import { timeWordsAt, type When, whenOf } from "./when.ts";

interface Opening {
  explicit: boolean;
  needsTime: boolean;
}

const readOpening = phraseReader<Opening>([
  [{ explicit: true, needsTime: false }, `(defer|snooze|postpone) ${IT}, remind me (later|), deferred`],
  [{ explicit: false, needsTime: false }, "(maybe|do it|ask me|) later, not (right|) now, not today"],
  [{ explicit: true, needsTime: true }, `(defer|snooze|postpone) ${IT} (until|till|til|to|for|by)`],
  [{ explicit: false, needsTime: true }, "(not|wait|hold) (until|till|til)"],
]);

/** With no verb before them these are greetings, urgency or a score, and not times. */
const NOT_A_TIME_ALONE = /^(?:morning|afternoon|evening|night|today|weekend|sat|sun|(\d+)\/\1|24\/7)$/;
/** "yes, in a minute" is not a start time. */
const ROUGHLY = /\b(?:a min(?:ute)?|few|couple)\b/;

/** "later", "snooze until friday", or just "tomorrow 9am". */
export function readDefer(
  tokens: readonly Token[],
  at: number,
  context: GrammarContext,
): Match<Clause> | null {
  const opening = readOpening(tokens, at);
  const from = opening?.next ?? at;
  const time = timeWordsAt(tokens, from);
  const phrase = time.join(" ");

  let when: When | null = null;
  if (!opening) {
    if (phrase && !NOT_A_TIME_ALONE.test(phrase)) when = whenOf(phrase, context);
  } else if (phrase) {
    // After a verb, "2 hours" means "in 2 hours".
    when = whenOf(phrase, context) ?? whenOf(`in ${phrase}`, context);
  } else if (!opening.meaning.needsTime) {
    when = whenOf("tomorrow", context);
  }
  if (!when) return null;

  const explicit = opening?.meaning.explicit ?? false;
  const loose = (opening !== null && !(explicit && phrase)) || ROUGHLY.test(phrase);
  const outcome = "until" in when ? { command: { type: "defer", until: when.until } as const } : when;
  return { meaning: { kind: "defer", explicit, loose, ...outcome }, next: from + time.length };
}
