import type { Intent } from "../commands/command.ts";
import { isMeant } from "../grammar/second-thoughts.ts";
import { TaskReference } from "../task.ts";
import { MemoryReference } from "./memory.ts";

export type CorrectionScope = "once" | "always" | "everyone";

export type MemoryCommand =
  | { type: "remember"; text: string }
  | { type: "recall"; query: string }
  /** A null memory is "that": the one that was last mentioned. */
  | { type: "forget"; memory: number | null }
  /** A null ref is the latest correction in the thread. */
  | { type: "scope"; scope: CorrectionScope; ref: string | null }
  | { type: "context"; agent: string | null; task: number | null }
  | { type: "tidy" }
  | { type: "review"; agent: string | null };

const REMEMBER = /^remember(?:\s*[:,]\s*| that +| +)(\S[\s\S]*)$/i;
/** "remember to add a logo" is an instruction, and "remember when…?" a question. */
const NOT_A_FACT = /^remember,? +(?:to|when|how|what|why)\b|\?$/i;
const SCOPES: Record<string, CorrectionScope> = {
  "just this once": "once",
  always: "always",
  everyone: "everyone",
};

export function parseMemoryCommand(said: string, inTaskThread = false): MemoryCommand | null {
  const text = said.replace(/^please +/i, "");
  const fact = REMEMBER.exec(text)?.[1];
  // In a task's thread, "remember, the logo is blue" is said to its agent.
  const isForAgent = NOT_A_FACT.test(text) || (inTaskThread && !/^remember(?:\s*:| that )/i.test(text));
  if (fact) return isForAgent ? null : { type: "remember", text: fact };
  if (text.length > 300) return null;

  const words = text.replace(/\s+/g, " ").replace(/[ .!?]+$/, "");
  const match = (pattern: RegExp): (string | undefined)[] | undefined => pattern.exec(words)?.slice(1);
  const [query] = match(/^(?:what do (?:we|you) know about|recall:) (.+)$/i) ?? [];
  if (query && !(inTaskThread && /^what do you/i.test(words))) return { type: "recall", query };
  const context = match(/^context(?: @?(?!T-?\d)([\p{L}\d-]+))?(?: (T-?[1-9]\d{0,8}))?$/iu);
  if (context)
    return {
      type: "context",
      agent: context[0] ?? null,
      task: TaskReference.safeParse(context[1]).data ?? null,
    };

  if (!isMeant(text)) return null;
  const [forgotten] = match(/^forget (that|this|M-?[1-9]\d{0,8})$/i) ?? [];
  if (forgotten) return { type: "forget", memory: MemoryReference.safeParse(forgotten).data ?? null };
  const [choice = "", ref = null] = match(/^(just this once|always|everyone)(?: #([0-9a-f]{16}))?$/i) ?? [];
  const scope = SCOPES[choice.toLowerCase()];
  if (scope) return { type: "scope", scope, ref };
  if (match(/^tidy (?:up )?(?:the )?memory$/i)) return { type: "tidy" };
  const review = match(/^review skills(?: (?:for |of )?@?([\p{L}\d-]+))?$/iu);
  return review ? { type: "review", agent: review[0] ?? null } : null;
}

const STANDING = /^(?:from now on|in (?:the )?future|going forward|next time|always|never(?! ?mind))[ ,:]/i;
const CORRECTIVE =
  /^(?:no|nope|wrong|actually|stop|don[’']?t|do not|that[’']?s (?:not|wrong))\b|\b(?:instead|from now on|always|never|I (?:told you|said))\b/i;
const QUESTION = /^(?:what|why|how|when|where|who|which|is|are|did|does)\b[\s\S]*\?\s*$/i;

/**
 * Whether words for an agent correct it. Whatever asks to change a result does; at other times, only what
 * sounds like it. Erring towards yes costs three buttons on a receipt that is posted anyway.
 */
export function isCorrection(text: string, followsResult: boolean): boolean {
  if (QUESTION.test(text)) return false;
  return followsResult || STANDING.test(text) || CORRECTIVE.test(text);
}

/** "Kai: from now on, no emoji" is a correction and not a task. */
export function isStandingInstruction(intent: Intent): intent is Intent & { type: "tell" } {
  return intent.type === "tell" && STANDING.test(intent.text);
}

const OPENING_MARKS = /^["'“‘(]+/;
/** Tried once for each run of marks, and not again from each mark in it. */
const CLOSING_MARKS = /(?<![.,;:!"'”)])[.,;:!"'”)]+$/;

/** What two notes must share to be the same one. Word order, numbers and negations all count. */
export function essenceOf(text: string): string {
  const words = text.normalize("NFKC").toLowerCase().replaceAll("’", "'").split(/\s+/);
  return words
    .map((word) => word.replace(OPENING_MARKS, "").replace(CLOSING_MARKS, ""))
    .filter(Boolean)
    .join(" ");
}
