import { isMeant } from "../grammar/second-thoughts.ts";

export type AttentionCommand = { type: "inbox" | "back" } | { type: "away"; when: string };

const LONGEST = 100;
const INBOX =
  /^(?:(?:show|open|check)(?: me)? )?(?:my |the )?inbox$|^what(?:'?s| is) (?:in my inbox|waiting(?: (?:for|on) me)?)$/;
const PRESENCE = /^(?:i'?m |i am |i'll be )?(?:away(?:,? (.+))?|(back)(?: now)?)$/;

export function parseAttentionCommand(text: string): AttentionCommand | null {
  if (text.length > LONGEST) return null;
  const words = text
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[*_`]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^ ?(?:please )?|(?:,? (?:please|thanks))?[ .!?]*$/g, "");
  if (INBOX.test(words)) return { type: "inbox" };
  const [isPresence, when = "", back] = PRESENCE.exec(words) ?? [];
  if (!isPresence || !isMeant(text)) return null;
  return back ? { type: "back" } : { type: "away", when };
}
