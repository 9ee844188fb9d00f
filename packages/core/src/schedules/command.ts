import type { Colleague } from "../agent.ts";
import { readKnownName, readName } from "../grammar/names.ts";
import { isMeant } from "../grammar/second-thoughts.ts";
import { tokenise } from "../grammar/tokens.ts";
import { LIMITS } from "../limits.ts";
import { literal } from "../text.ts";
import { readTiming } from "./read-timing.ts";
import type { Timing } from "./timing.ts";

/** `question` is Markdown. */
export type Recurrence = { agent: string; text: string; timing: Timing } | { question: string };

export type ScheduleVerb = "pause" | "resume" | "run" | "delete";

export type ScheduleCommand =
  | { type: "list" }
  | { type: "answer"; isYes: boolean }
  /** A schedule's number, or words from its name. */
  | { type: ScheduleVerb; schedule: number | string }
  | ({ type: "make" } & Recurrence);

const VERBS: Record<string, ScheduleVerb> = {
  ...{ pause: "pause", stop: "pause", resume: "resume", unpause: "resume", run: "run" },
  ...{ delete: "delete", remove: "delete", cancel: "delete" },
};
const ON_ONE =
  /^([a-z]+) (?:(?:schedule )?s-?(\d{1,9})|schedule (\d{1,9})|(?:the )?schedule (.{2,60}?)|(?:the )?(.{2,60}?) schedule)(?: now)?$/;
const OPENS_A_TIMING =
  /^(?:every|each|hourly|daily|nightly|weekly|monthly|fortnightly|once (?:an?|per)|cron|on (?:the|\w+s)|\w+(?:day|end)s)\b|^`?[\d*][\d*,/-]* [\d*]/i;
/** A timing and a name fit in this many characters. */
const HEAD_CHARACTERS = 260;
const EXAMPLE = "`every weekday at 9, NAME: review the backlog`";
/** Left to the small model, such a request would be done once and taken to be scheduled. */
const MISWORDED = {
  question: `I could not read when that is. Say it like ${EXAMPLE}. If it should happen only once, start with what to do.`,
};
const NAMES_A_TIME = /^(?:every|each|daily|nightly|weekly|monthly|\w+days)\b[\w ]{0,40}? at \d/i;

export function parseScheduleCommand(
  text: string,
  agents: readonly Colleague[],
  inTaskThread: boolean,
): ScheduleCommand | null {
  const words = text.length <= 100 ? text.toLowerCase().replace(/[ .!?]+$/, "") : "";
  if (/^(?:list |show )?(?:the |my )?schedules$/.test(words)) return { type: "list" };
  const answer = /^schedule (save|discard)$/.exec(words)?.[1];
  if (answer) return { type: "answer", isYes: answer === "save" };
  const [, verb = "", label, number, after, before] = ON_ONE.exec(words) ?? [];
  const type = Object.hasOwn(VERBS, verb) && VERBS[verb];
  // In a task's thread, "remove the pricing schedule" and "remove S3" are about the work.
  if (type && (!inTaskThread || words.includes(`s-${label}`)) && isMeant(text))
    return { type, schedule: after ?? before ?? Number(label ?? number) };

  const recurrence =
    timingFirst(text.replace(/^schedule:? /i, ""), agents, inTaskThread) ??
    (inTaskThread ? null : nameFirst(text, agents));
  return recurrence && { type: "make", ...recurrence };
}

/** A line of ORG.md, in either order. */
export function parseRecurrence(text: string, agents: readonly Colleague[]): Recurrence | null {
  return timingFirst(text, agents, false) ?? nameFirst(text, agents);
}

/** "every weekday at 9, Steph: review the backlog". */
function timingFirst(text: string, agents: readonly Colleague[], isWary: boolean): Recurrence | null {
  if (!OPENS_A_TIMING.test(text)) return null;
  const head = text.slice(0, HEAD_CHARACTERS);
  const end = head.search(/(?<=[^\s\d]|\d(?!:\d)):/);
  if (end < 0) return isWary ? null : (asSpoken(text, agents) ?? withoutName(head));

  let isForAnAgent = false;
  for (const { 0: gap, index } of head.slice(0, end).matchAll(/,? +|,/g)) {
    const addressee = tokenise(head.slice(index + gap.length, end));
    const known = readKnownName(addressee, 0, agents);
    const name = known ?? (gap.includes(",") && !isWary ? readName(addressee, 0, agents, "ask") : null);
    if (name?.next !== addressee.tokens.length) continue;
    const timing = readTiming(head.slice(0, index));
    isForAnAgent ||= known !== null;
    if (!timing) continue;
    if ("question" in name.meaning) return name.meaning;
    return recurrenceOf(name.meaning.agent, text.slice(end + 1), timing);
  }
  if (isWary) return null;
  const isMisworded = isForAnAgent && (/^(?:every|each) /i.test(text) || NAMES_A_TIME.test(text));
  return asSpoken(text, agents) ?? (isMisworded ? MISWORDED : withoutName(head));
}

/** As a phone takes dictation: "every weekday at 9 Steph review the backlog", "every Monday, ask Steph to plan". */
function asSpoken(text: string, agents: readonly Colleague[]): Recurrence | null {
  const head = text.slice(0, HEAD_CHARACTERS);
  for (const { 0: gap, index } of head.matchAll(/[\s,:–—-]+(?:(?:ask|have|tell) )?/gi)) {
    const [when, start] = [head.slice(0, index), index + gap.length];
    // "Every day Steph posts too much" is a complaint.
    if (gap === " " && !/\d/.test(when)) continue;
    const addressee = tokenise(head.slice(start));
    const name = readKnownName(addressee, 0, agents);
    const timing = name && readTiming(when);
    if (!timing) continue;
    const request = text.slice(start + (addressee.tokens[name.next - 1]?.end ?? 0));
    if (/^ and /i.test(request)) return { question: `A schedule has one agent. Say it like ${EXAMPLE}.` };
    if ("question" in name.meaning) return name.meaning;
    return recurrenceOf(name.meaning.agent, request.replace(/^[\s,:–—-]*(?:to |should )?/i, ""), timing);
  }
  return null;
}

function withoutName(head: string): Recurrence | null {
  const timing = readTiming(head.split(/,|:(?!\d)/, 1)[0] ?? "");
  const isOnlyAWord = !head.includes(" ") || !/^(?:every|each) /i.test(head);
  return timing && !isOnlyAWord ? { question: `Who should do it, and what? Say it like ${EXAMPLE}.` } : null;
}

/** "Steph: every weekday at 9, review the backlog". */
function nameFirst(text: string, agents: readonly Colleague[]): Recurrence | null {
  const [address = "", addressee = ""] =
    /^([^:,\n]{1,100}?)(?:[:,] *| )(?=every |each |\w+(?:ly|days) (?:at|on) )/i.exec(text) ?? [];
  const utterance = tokenise(addressee);
  const name = readKnownName(utterance, 0, agents);
  if (name?.next !== utterance.tokens.length || "question" in name.meaning) return null;
  const rest = text.slice(address.length);
  // The longest reading wins, so that "every Monday, Thursday at 9, …" keeps its Thursday.
  for (const { index } of [...rest.slice(0, HEAD_CHARACTERS).matchAll(/[,:] /g)].reverse()) {
    const timing = readTiming(rest.slice(0, index));
    if (timing) return recurrenceOf(name.meaning.agent, rest.slice(index + 1), timing);
  }
  return NAMES_A_TIME.test(rest) ? MISWORDED : null;
}

function recurrenceOf(agent: string, request: string, timing: Timing | { fault: string }): Recurrence {
  const text = request.trim();
  if ("fault" in timing) return { question: literal(timing.fault) };
  if (!text) return { question: `What should be done then? Say it like ${EXAMPLE}.` };
  if (text.length > LIMITS.scheduleCharacters)
    return {
      question: `That is over ${LIMITS.scheduleCharacters} characters. Put the details in the agent's skill.`,
    };
  return { agent, text, timing };
}
