import type { Situation } from "../commands/situation.ts";
import { readKnownName } from "../grammar/names.ts";
import { isMeant } from "../grammar/second-thoughts.ts";
import { tokenise } from "../grammar/tokens.ts";
import type { Selection } from "./plan.ts";
import { sinceOf } from "./since.ts";

export type RollbackCommand =
  | { type: "preview"; selection: Selection }
  /** Amends the open preview. `numbers` are its lines. */
  | { type: "amend"; numbers: number[]; tasks: number[]; everything: boolean }
  | { type: "confirm" | "cancel" | "undo" | "resume" }
  | { type: "unclear"; question: string };

export const ROLLBACK_USAGE =
  "Say `rollback last 6h`, `rollback since 9am`, `rollback bob last 2h` or `rollback T-42`. You see a preview first.";

const LONGEST = 200;
const ABOUT_ONE = /^(confirm|cancel|undo|resume) (?:the |that |last )?roll ?back$/;
const EXCEPT = /^(?:confirm,? )?except ((?:(?:t-?)?[1-9]\d{0,8}(?:,? and |, ?| |$))+)$/;
const TASK = /^t-?([1-9]\d{0,8})(?: |$)/;
const TIME_LIKE =
  /^(?:(?:the )?(?:last|past) (?:\d|(?:half |few )?(?:hour|minute|day|week))|since |today$|\d)/;

/** A short command's words, without the emphasis and punctuation around them. */
export function bareWords(text: string): string {
  if (text.length > LONGEST) return "";
  const words = text.toLowerCase().replace(/[`*_]/g, "").replace(/\s+/g, " ").trim();
  return words.replace(/^please /, "").replace(/(?:,? please)?[ .!?]*$/, "");
}

export function parseRollbackCommand(text: string, situation: Situation): RollbackCommand | null {
  const words = bareWords(text);
  const verb = ABOUT_ONE.exec(words)?.[1];
  if (verb) return isMeant(text) ? { type: verb as "confirm" | "cancel" | "undo" | "resume" } : null;
  const listed = EXCEPT.exec(words)?.[1]?.match(/(?:t-?)?\d+/g);
  if (listed) {
    const tasks = listed.flatMap((word) => TASK.exec(word)?.[1] ?? []).map(Number);
    return { type: "amend", numbers: listed.map(Number).filter(Boolean), tasks, everything: false };
  }
  const rest = /^roll[ -]?back(?:[ :] ?(.*))?$/.exec(words);
  return rest && previewOf(rest[1] ?? "", situation);
}

function previewOf(words: string, { agents, now, timeZone, task: here }: Situation): RollbackCommand | null {
  if (words === "everything") return { type: "amend", numbers: [], tasks: [], everything: true };
  const scope = words.replace(/^everything,? |,? everything$/, "");
  const everything = scope !== words;
  const [label = "", number] = TASK.exec(scope) ?? [];
  const utterance = tokenise(scope.slice(label.length));
  const named = readKnownName(utterance, 0, agents);
  const afterName = utterance.text.slice(named ? utterance.tokens[named.next - 1]?.end : 0);
  const when = afterName.trim().replace(/^(?:in|for|from) /, "");
  // In a task's thread, "roll back the migration" is said to its agent.
  const time = when ? sinceOf(when, now, timeZone) : { since: null };
  if (here && "question" in time && !TIME_LIKE.test(when)) return null;
  if (named && "question" in named.meaning) return { type: "unclear", ...named.meaning };

  const agent = named && "agent" in named.meaning ? named.meaning.agent : null;
  const task = number ? Number(number) : when ? null : (here?.id ?? null);
  if ("question" in time) {
    return { type: "unclear", question: TIME_LIKE.test(when) ? time.question : ROLLBACK_USAGE };
  }
  if (!time.since && !task) return { type: "unclear", question: `How far back? ${ROLLBACK_USAGE}` };
  const selection = { since: time.since, agent, task, everything: everything && !agent, except: [] };
  return { type: "preview", selection };
}
