import { oneLine, shorten } from "@agent-os/core";
import { keywords, list, NEGATION, overlap, paragraphs, plain, pointsIn, sentence } from "./words.ts";

const SHORTER =
  /\b(?:short(?:er|en)|brief(?:er|ly)|concise|condense|trim|tighten|tl;?dr|summari[sz]e|too (?:long|wordy)|cut it down|fewer words)\b/;
const LONGER = /\b(?:longer|expand|elaborate|more detail|flesh)/;
const POLITENESS = /^(?:(?:please|also|and|now|ok|okay|thanks|(?:can|could|would) (?:you|we))\b[ ,]*)+/i;
const REMOVAL = /^(?:remove|drop|delete|cut|leave out|get rid of) (?:the )?(.+)/i;
const REPLACEMENT = /^(?:replace|change|rename|swap) ["“]?(.+?)["”]? (?:with|to|for) ["“]?(.+?)["”]?$/i;
const TITLE = /^(?:#.*|\*\*.*\*\*)$/;
const ASIDE = /^(?:\*\*(?:Next|Decision that applies):|This picks up from)/;
const PART_OF_A_WORD = /,? \S*…$/;
const CHANGES = "Changes you asked for";
const SHORTER_SHARE = 0.55;
const SHORTEST = 40;
const REQUEST_CHARACTERS = 300;
const DETAIL = list("In more detail", [
  "Start with the case that most people meet, and list the rest for later.",
  "Give each step an owner and a date before it begins.",
  "The main risk is scope: anything new waits for a second version.",
]);

export function asksForShorter(input: string): boolean {
  const clauses = plain(input).split(/[,.;!]/);
  return clauses.some((clause) => SHORTER.test(clause) && !NEGATION.test(clause));
}

/** Applies what a script can of the input to a result, and writes the rest in as a requirement. */
export function revise(result: string, input: string): string {
  if (asksForShorter(input)) return shorter(result);
  const request = shorten(oneLine(input), REQUEST_CHARACTERS)
    .replace(POLITENESS, "")
    .replace(/[?.! ]+$/, "");
  return withChange(edited(result, request), sentence(request || oneLine(input)));
}

/** Keeps the title and the first point under each heading, as far as about half the length. */
export function shorter(result: string): string {
  const blocks = result.split(/\n{2,}/);
  const title = blocks.length > 1 && TITLE.test(blocks[0] ?? "") ? blocks.shift() : undefined;
  const sections = blocks.filter((block) => !ASIDE.test(block)).map(pointsIn);
  const [lead = result, ...rest] = sections.flatMap((points) =>
    sections.length > 1 ? points.slice(0, 1) : points,
  );

  let room = Math.floor(result.length * SHORTER_SHARE) - (title?.length ?? 0);
  const kept = [shorten(lead, Math.max(SHORTEST, room)).replace(PART_OF_A_WORD, "…")];
  room -= lead.length;
  for (const point of rest) {
    room -= `\n- ${point}`.length;
    if (room >= 0) kept.push(point);
  }
  return paragraphs(title, kept.length > 1 ? kept.map((point) => `- ${point}`).join("\n") : kept[0]);
}

function edited(result: string, request: string): string {
  if (LONGER.test(plain(request)) && !result.includes(DETAIL)) return paragraphs(result, DETAIL);
  const [, from, to] = REPLACEMENT.exec(request) ?? [];
  if (from && to && keywords(from).size > 0) {
    return result.replace(new RegExp(`\\b${RegExp.escape(from)}\\b`, "gi"), () => to);
  }
  const unwanted = keywords(REMOVAL.exec(request)?.[1] ?? "");
  const [title = "", ...blocks] = result.split(/\n{2,}/);
  return paragraphs(title, ...blocks.map((block) => without(unwanted, block)));
}

/** A match in a block's first line takes the whole block; elsewhere, only its own line. */
function without(unwanted: Set<string>, block: string): string {
  const [first = "", ...rest] = block.split("\n");
  const kept = rest.filter((line) => overlap(unwanted, line) === 0);
  const isEmptied = overlap(unwanted, first) > 0 || (rest.length > 0 && kept.length === 0);
  return isEmptied ? "" : [first, ...kept].join("\n");
}

/** Straight under the title, where a reader on a phone sees it first. */
function withChange(result: string, change: string): string {
  const [title, ...blocks] = result.split(/\n{2,}/);
  const earlier = blocks.find((block) => block.startsWith(`**${CHANGES}**`));
  const changes = earlier ? `${earlier}\n- ${change}` : list(CHANGES, [change]);
  return paragraphs(title, changes, ...blocks.filter((block) => block !== earlier));
}
