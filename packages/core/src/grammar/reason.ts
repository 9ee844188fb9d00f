import type { GrammarContext, Intent } from "../commands/command.ts";
import { combine } from "./combine.ts";
import { readKnownName } from "./names.ts";
import type { Match } from "./phrases.ts";
import { hasSecondThoughts } from "./second-thoughts.ts";
import { tokenise, type Utterance } from "./tokens.ts";
import type { Clause } from "./vocabulary.ts";

const BEFORE_A_REASON: Clause["kind"][] = ["reject", "thanks", "please", "label"];
/** What stands between a "no" and its reason. The colon of ":joy:" or ":D" is not part of it. */
const JOINT =
  /^[*_`]*(?<gap>(?:[\s,.;!…—–]|(?<!\s):(?![\w+-]+:)|[:-]+(?=\s))*)(?:[*_`]+\s+)?(?<because>(?:because(?! of\b)|bc)\b[\s,:]*)?/i;

/** "no, too expensive". The reason is free text, so this is the one rule that accepts unknown words. */
export function parseReasonedRejection(
  utterance: Utterance,
  read: Match<Clause>[],
  context: GrammarContext,
): Intent | null {
  const firstOther = read.findIndex(({ meaning }) => !BEFORE_A_REASON.includes(meaning.kind));
  // The longest opening first, so that the reason in "no thanks, too slow" is "too slow".
  for (let length = firstOther < 0 ? read.length : firstOther; length > 0; length--) {
    const opening = read.slice(0, length).map(({ meaning }) => meaning);
    if (!opening.some(({ kind }) => kind === "reject")) return null;
    const tokens = utterance.tokens.slice(0, read[length - 1]?.next);
    const last = tokens.at(-1);
    const rest = utterance.text.slice(last?.end);
    const joint = JOINT.exec(rest);
    const gap = joint?.groups?.gap ?? "";
    const reason = rest.slice(joint?.[0].length);
    const because = joint?.groups?.because !== undefined || /^because of\b/i.test(reason);
    const endsInEmoji = !/^[a-z]/.test(last?.word ?? "");
    if (!because && !endsInEmoji && !/[^ \t]/.test(gap)) continue;

    // After "because" or "reject:" the words are a reason whatever they say.
    const isDeclared = because || (gap.includes(":") && opening.some(({ explicit }) => explicit));
    const opensWithCommand = firstOther >= 0;
    if (!/[\p{L}\p{N}]/u.test(reason.replace(/:[\w+-]+:?/g, ""))) return null;
    const said = tokenise(reason);
    if (opensWithLabel(said) || (!isDeclared && (opensWithCommand || isDoubtful(said, context)))) return null;
    const intent = combine(opening, tokens);
    return intent?.type === "move" ? { ...intent, commands: [{ type: "reject", reason }] } : intent;
  }
  return null;
}

/** "no, Bob" corrects a choice. */
function isDoubtful(reason: Utterance, { agents }: GrammarContext): boolean {
  return hasSecondThoughts(reason.text) || readKnownName(reason, 0, agents) !== null;
}

/** "reject: T-12, too slow" is probably about T-12, and must not reject the thread's own task. */
function opensWithLabel({ tokens: [first, second] }: Utterance): boolean {
  return Boolean(first?.task) && (second?.afterBreak ?? true);
}
