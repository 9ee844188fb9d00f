import type { GrammarContext, Intent } from "../commands/command.ts";
import { parseIntent } from "../grammar/parse-intent.ts";
import { isMeant } from "../grammar/second-thoughts.ts";
import { isVerdict, meaningOf, type Team } from "./meaning.ts";
import { findSelectors, type Selector } from "./selectors.ts";

export interface NumberedAnswer {
  /** "all" and "the rest" are every item that no other answer names. */
  numbers: number[] | "rest";
  words: string;
  intent: Intent;
}

export interface NumberedReply {
  answers: NumberedAnswer[];
  /** It holds a number and then a command, so it can only be an answer to a list. */
  isPlain: boolean;
}

/** Far more than a list has, and few enough that the work on any message is bounded. */
const MOST_NUMBERS = 100;
const LEAD_IN = /^\s*(?:(?:ok|okay|inbox)[,:]\s*)?[\s•*_`-]*/i;
const OPENING = /^[\s:=.)*_`–—-]+(?<!-(?=>))/;
const JOINT = /[\s,;•/|–—-]{0,9}(?:\b(?:and|but|then)\s{1,9})?$/i;
const BREAK = /(?:[,;\n]|[.!?]\s|\s[/|])[\s•*_`-]*(?:(?:and|but|then)\s+)?$/i;
/** How many numbers one answer may hold, as in "on 3 March at 9". */
const NUMBERS_WITHIN = 3;

/** Reads "1 yes, 2 no, 3 to Kai" and "yes to 1 and 2". Null if the text is neither. */
export function parseNumberedReply(text: string, team: Team): NumberedReply | null {
  if ((text.match(/\d+|\b(?:all|rest|others|everything)\b/gi)?.length ?? 0) > MOST_NUMBERS) return null;
  const said = text.replace(LEAD_IN, "").replace(/[\s`*_]{1,9}$/, "");
  const selectors = findSelectors(said);
  const [first] = selectors;
  if (!first || text.trimStart().startsWith("```")) return null;
  const context = { ...team, inTaskThread: true };
  const answers =
    first.start === 0 ? numbersFirst(said, selectors, context) : wordsFirst(said, selectors, context);
  if (!answers?.every((answer) => answer.numbers !== "rest" || isVerdictOnAll(answer))) return null;
  const isPlain =
    first.start === 0 && answers.some(({ numbers, intent }) => numbers !== "rest" && intent.type === "move");
  return { answers, isPlain };
}

function numbersFirst(text: string, selectors: Selector[], context: GrammarContext): NumberedAnswer[] {
  const starts: Selector[] = [];
  for (const [index, selector] of selectors.entries()) {
    const open = starts.at(-1);
    const ends = [...selectors.slice(index + 1).map(({ start }) => start), text.length].slice(
      0,
      NUMBERS_WITHIN,
    );
    if (!open || (selector.start >= open.end && startsAnswer(text, open, selector, ends, context)))
      starts.push(selector);
  }
  return starts.map(({ numbers, end }, index) =>
    answerOf(numbers, text.slice(end, starts[index + 1]?.start), context),
  );
}

/** A number may also belong to the answer before it: "yes, 15 March", "in 2 days", "no, same as 2". */
function startsAnswer(
  text: string,
  open: Selector,
  selector: Selector,
  ends: number[],
  context: GrammarContext,
): boolean {
  const read = (from: number, to: number): Intent => meaningOf(trimmed(text.slice(from, to)), context);
  const ownEnds = ends.filter((end) => end > selector.end);
  const own = ownEnds.map((end) => read(selector.end, end).type);
  const isOnAll = (end: number): boolean =>
    isVerdictOnAll(answerOf("rest", text.slice(selector.end, end), context));
  if (selector.numbers === "rest" && !ownEnds.some(isOnAll)) return false;
  if (!own.includes("move") && ownEnds.some((end) => isBareCommand(read(open.end, end)))) return false;
  if (BREAK.test(text.slice(open.end, selector.start).slice(-20))) return true;

  const before = read(open.end, selector.start);
  if (before.type !== "move") return false;
  if (!isBareCommand(before)) return !selector.isList && own.includes("move");
  // In "1 tomorrow 9, 2 yes" the 9 is an hour.
  const isHour = selector.isList && read(open.end, selector.firstEnd).type !== "prose";
  return !isHour && (selector.isMarked || own.includes("move") || own.includes("unclear"));
}

/** "all done" and "all ok" are everyday words, so a whole list takes only a plain yes, no or later. */
function isVerdictOnAll({ words, intent }: NumberedAnswer): boolean {
  const approves = intent.type === "move" && intent.commands.some(({ type }) => type === "approve");
  return isVerdict(intent) && (!approves || /\b(?:yes|approved?)\b/i.test(words));
}

/** With no free text in it. */
function isBareCommand(intent: Intent): boolean {
  return intent.type === "move" && !intent.commands.some((command) => "reason" in command && command.reason);
}

/** Every part must be a command, since prose holds numbers too. */
function wordsFirst(text: string, selectors: Selector[], context: GrammarContext): NumberedAnswer[] | null {
  // "stop all" is a pause.
  if (!["prose", "unclear", "move"].includes(parseIntent(text, context).type)) return null;
  const answers: NumberedAnswer[] = [];
  let at = 0;
  for (const { numbers, start, end } of selectors) {
    if (start < at) continue;
    const verb = text.slice(at, start).replace(/^[\s,;.]*(?:(?:and|but)\s)?|\b(?:to|on|for)\s+$/gi, "");
    const object = /^ (?:to|until|till) [^,;\n]+/i.exec(text.slice(end))?.[0] ?? "";
    const answer = answerOf(numbers, verb.trim() + object, context);
    if (!isBareCommand(answer.intent)) return null;
    answers.push(answer);
    at = end + object.length;
  }
  const isWhole = /^[\s,.!]*(?:(?:please|thanks)[\s.!]*)?$/i.test(text.slice(at));
  return isWhole && isMeant(text) ? answers : null;
}

function answerOf(numbers: Selector["numbers"], said: string, context: GrammarContext): NumberedAnswer {
  const words = trimmed(said);
  return { numbers, words, intent: meaningOf(words, context) };
}

function trimmed(words: string): string {
  return words.replace(OPENING, "").replace(JOINT, "");
}
