import { z } from "zod";
import { textUpTo } from "../text.ts";

export const ERASED = "[erased]";

const MOST_PHRASES = 20;
const SEPARATORS = /[\s_.,+-]+/u;
/** What may stand between two words: in prose, an address, a path, a URL, Markdown or JSON. */
const GAP = String.raw`(?:[\s\u00a0_.,+*\u002d]|\\[nrt]?|%20)+`;
const MARKS = String.raw`[\u0300-\u036f]*`;
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]`;
const WORD_PART = String.raw`[[\p{L}\p{N}]--${UNSPACED}]`;
const WORD_START = String.raw`(?:(?<!${WORD_PART})|(?<=\\[nrt]|\\u[0-9a-fA-F]{4}|%[0-9a-fA-F]{2}))`;
const SAME_AS: Record<string, string[]> = {
  "'": ["’", "&#39;"],
  "’": ["'"],
  "&": ["&amp;"],
  ß: ["ss", "SS"],
};
/** Titles and summaries are cut short, and this much of a phrase still gives it away. */
const TELLING_CHARACTERS = 6;

const bare = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize()
    .toLowerCase();

export const Phrases = z
  .array(
    textUpTo(200)
      .refine((phrase) => /[\p{L}\p{N}].*[\p{L}\p{N}]/su.test(phrase), "needs two letters or digits at least")
      .refine((phrase) => bare(phrase).replace(/\W/g, "") !== "erased", "is what erasure leaves behind"),
  )
  .min(1)
  .max(MOST_PHRASES, `are over ${MOST_PHRASES}; erase them in turns`);

export interface Matcher {
  /** A regular expression for Postgres. It finds all that `erase` does, in raw JSON too, and a little more. */
  sieve: string;
  erase(text: string): string;
}

/** Finds phrases as whole words: in any case, with or without accents, and however they were escaped. */
export function matcherOf(phrases: string[]): Matcher {
  // Longest first, so that an address goes whole and not only the name inside it.
  const forms = phrases
    .toSorted((a, b) => b.length - a.length)
    .map((phrase) => ({ phrase, pattern: patternOf(phrase) }));
  const bounded = forms.map(({ phrase, pattern }) => {
    const start = new RegExp(`^${WORD_PART}`, "v").test(phrase) ? WORD_START : "";
    const end = new RegExp(String.raw`${WORD_PART}\p{M}*$`, "v").test(phrase) ? `(?!${WORD_PART})` : "";
    return `${start}${pattern}${end}`;
  });
  const exact = new RegExp(bounded.join("|"), "gv");
  return {
    sieve: forms.map(({ pattern }) => pattern).join("|"),
    erase: (text) => text.replace(exact, ERASED),
  };
}

function patternOf(phrase: string): string {
  const words = phrase.normalize().split(SEPARATORS).filter(Boolean);
  const steps = words.flatMap((word, index) => [...(index > 0 ? [GAP] : []), ...[...word].map(spellingsOf)]);
  const telling = Math.max(TELLING_CHARACTERS, Math.ceil(steps.length * 0.6));
  return steps.reduceRight(
    (rest, step, index) => (index < telling ? step + rest : `(?:${step}${rest}|…)`),
    "",
  );
}

function spellingsOf(character: string): string {
  const cases = [character, bare(character)].flatMap((form) => [form.toLowerCase(), form.toUpperCase()]);
  const plain = [
    ...new Set([character, character.normalize("NFD"), ...cases, ...(SAME_AS[character] ?? [])]),
  ].filter(Boolean);
  const unusual = plain.filter((form) => !/^[a-z\d]+$/i.test(form));
  const isLetter = /[\p{L}\p{N}]/u.test(character);
  const accented = ACCENTED.get(bare(character))?.join("");
  const spellings = [
    ...plain.map((form) => (isLetter ? form : String.raw`\\{0,4}${[...form].map(literally).join("")}`)),
    ...(accented ? [`[${accented}]`] : []),
    ...unusual.map((form) =>
      form
        .split("")
        .map((unit) => String.raw`\\{1,4}u${eitherCase(hexOf(unit, 4))}`)
        .join(""),
    ),
    ...unusual.map((form) =>
      [...new TextEncoder().encode(form)]
        .map((byte) => `%${eitherCase(hexOf(String.fromCharCode(byte), 2))}`)
        .join(""),
    ),
  ];
  return `(?:${spellings.join("|")})${isLetter ? MARKS : ""}`;
}

/** The Latin letters that have accents, by their bare letter. */
const ACCENTED = Map.groupBy(
  [0xc0, 0x1e00].flatMap((start) =>
    Array.from({ length: 256 }, (_, offset) => String.fromCodePoint(start + offset)),
  ),
  bare,
);

function literally(character: string): string {
  return character <= "~" ? String.raw`\u${hexOf(character, 4)}` : character;
}

function hexOf(unit: string, digits: number): string {
  return unit.charCodeAt(0).toString(16).padStart(digits, "0");
}

function eitherCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
