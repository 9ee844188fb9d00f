import { z } from "zod";
import type { Field } from "../markdown/field.ts";
import { plain } from "../markdown/plain.ts";
import { type Findings, quoted } from "../problem.ts";

const MONTH_NAMES = ["en", "de", "fr", "es", "pt"].flatMap((locale) => {
  const format = new Intl.DateTimeFormat(locale, { month: "long", timeZone: "UTC" });
  return Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(2000, month)).toLowerCase());
});
const TIME_OF_DAY = /t?\d{1,2}:\d\d[\d:.]*\s*(?:z|[+-]\d\d:?\d\d)?/g;

/** The record's date as YYYY-MM-DD. An unclear one is reported and null. */
export function settleDate(statements: Field[], findings: Findings): string | null {
  const stated = statements.filter(({ value }) => value !== "");
  const dates = stated.map(({ value, line }) => {
    const words = plain(value);
    const [date, other] = readingsOf(words);
    if (date && !other) return date;
    const cause = date ? `could be ${date} or ${other}` : "is not one whole date";
    findings.warn(line, `The date ${quoted(words)} ${cause}, so it is left out. Write it as YYYY-MM-DD.`);
    return null;
  });
  if (dates.includes(null)) return null;
  const [first = null] = dates;
  const differing = stated[dates.findIndex((date) => date !== first)];
  if (!differing) return first;
  findings.warn(differing.line, `The record is already dated ${first}, so neither date is used. Keep one.`);
  return null;
}

/** Every day that the text could mean. Date libraries pick one, which would be a guess. */
function readingsOf(text: string): string[] {
  const day = text
    .toLowerCase()
    .replace(TIME_OF_DAY, " ")
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
  const numbers = day.match(/\d+/g) ?? [];
  const months = (day.match(/\p{L}{3,}/gu) ?? []).flatMap(monthsNamed);
  const year = numbers.find(({ length }) => length === 4);
  const rest = numbers.filter((number) => number !== year);
  const [first = "", second = ""] = rest;

  const candidates: [month: string, day: string][] = [];
  if (rest.length === 1 && months.length === 1) candidates.push([String(months[0]), first]);
  if (rest.length === 2 && months.length === 0) {
    candidates.push([first, second]);
    if (numbers[0] !== year && first !== second) candidates.push([second, first]);
  }
  const dates = candidates.map((parts) => [year, ...parts.map((part) => part.padStart(2, "0"))].join("-"));
  return [...new Set(dates)].filter((date) => z.iso.date().safeParse(date).success);
}

function monthsNamed(word: string): number[] {
  return [...new Set(MONTH_NAMES.flatMap((name, index) => (name.startsWith(word) ? (index % 12) + 1 : [])))];
}
