import type { GrammarContext, Intent } from "../commands/command.ts";
import { combine } from "./combine.ts";
import { readKnownName } from "./names.ts";
import type { Match } from "./phrases.ts";
import { tokenise, type Utterance } from "./tokens.ts";
import type { Clause } from "./vocabulary.ts";

const BEFORE_A_REASON: Clause["kind"][] = ["reject", "thanks", "please", "label"];
const JOINT =
  /^[*_`]*(?<gap>(?:[\s,.;:!…—–]|-+(?=\s))*)(?:[*_`]+\s+)?(?<because>(?:because|cause|cos|cuz|bc)\b[\s,:]*)?/i;

/** Words that may take the "no" back, put it off or hedge it. The small model reads these instead. */
const SECOND_THOUGHTS = new RegExp(
  `\\?|👍|✅|👌|:(?:\\+1|thumbsup|white_check_mark|ok_hand):|\\b(?:${[
    "yes|yeah|yep|yup|ok|okay|sure|fine|alright|lgtm|approved?|proceed|continue|agreed?|perfect|love|great",
    "go (?:ahead|for|on|with)|(?:do|ship|build|keep|like|want|send|give|hand) (?:it|this|that)|carry on|keep going",
    "(?:all|looks|sounds|it['’]?s|that['’]?s|it is|that is|this is|we['’]?re) (?:good|right|correct)|works for me",
    "(?:no|not a|not an) (?:problem|worries|objections?|issues?|concerns?|changes?|rush)|not at all|nothing else",
    "wait|hold|hang on|later|yet|until|till|tomorrow|not now|next (?:week|month)|defer|snooze|postpone",
    "but|unless|if|maybe|perhaps|actually|i mean|i meant|kidding|joking|jk|never ?mind|nvm|scratch that|undo",
    "route|assign|reassign|(?:don['’]?t|do not) (?:reject|cancel|stop|worry|mind)",
  ].join("|")})\\b`,
  "i",
);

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
    const { gap = "", because } = joint?.groups ?? {};
    const endsInEmoji = !/^[a-z]/.test(last?.word ?? "");
    if (!because && !endsInEmoji && !/[^ \t]/.test(gap)) continue;

    const reason = rest.slice(joint?.[0].length);
    const isDeclared = because || (gap.includes(":") && opening.some(({ explicit }) => explicit));
    const opensWithCommand = firstOther >= 0;
    if (!/[\p{L}\p{N}]/u.test(reason.replace(/:[\w+-]+:/g, ""))) return null;
    if (!isDeclared && (opensWithCommand || isDoubtful(reason, context))) return null;
    const intent = combine(opening, tokens);
    return intent?.type === "move" ? { ...intent, commands: [{ type: "reject", reason }] } : intent;
  }
  return null;
}

/** "no, Bob" and "no, T-12" correct a choice. */
function isDoubtful(reason: string, { agents }: GrammarContext): boolean {
  if (SECOND_THOUGHTS.test(reason)) return true;
  const said = tokenise(reason);
  return readKnownName(said, 0, agents) !== null || said.tokens.every(({ task }) => task !== null);
}
