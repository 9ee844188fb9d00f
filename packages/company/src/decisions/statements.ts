import { type Field, fieldIn, keyOf } from "../markdown/field.ts";
import { fieldsOf, type Section } from "../markdown/outline.ts";
import { plain } from "../markdown/plain.ts";
import { opensWithStatus, statusIn } from "./status.ts";

const STATUS = /^\d*(?:(?:adr|decision|current)?(?:status|state)|statut|estado|etat)$/;
const DATE = /^\d*(?:(?:decision)?date|datum|fecha|decidedon)$/;
const SUCCESSOR = /^(?:super[sc]eded|replaced)by$/;
const NO_SUCCESSOR = /^(?:n\/?a|none|nothing|null|no|tbd|\{.*|\P{L}*?)(?<!\d)\.?$/iu;
const METADATA = /^\d*(?:meta|metadata|details|info|header)$/;
const UNTICKED = "[ ]";
const LOOSE_LABEL = /^\W*status(?:\W+|$)/i;
const BANNER = /^[\s*_>]*(?:\p{L}+[*_.!]*$|(?:super[sc]eded|replaced) by\b)/iu;

/** Everything that a record says about its own status and date. */
export interface Statements {
  statuses: Field[];
  dates: Field[];
  /** A status other than accepted, far from the title, where it may describe an option instead. */
  stray: Field | undefined;
}

export function statementsIn(frontMatter: Field[], sections: Section[], title?: Section): Statements {
  const isHeader = (section: Section): boolean =>
    section.depth === 0 ||
    section === title ||
    [METADATA, STATUS, DATE].some((name) => name.test(keyOf(section.heading.replace(/:.*/s, ""))));
  const header = sections.filter(isHeader);
  const fields = [...frontMatter, ...header.flatMap(fieldsOf), ...sections.flatMap(headingFields)];
  const headed = (name: RegExp): Section[] => header.filter(({ heading }) => name.test(keyOf(heading)));
  const successors = fields.filter(
    ({ key, value }) => SUCCESSOR.test(key) && !NO_SUCCESSOR.test(plain(value)),
  );

  return {
    statuses: [
      ...fields.filter(({ key }) => STATUS.test(key)),
      ...headed(STATUS).flatMap(statusesUnder),
      ...header.filter(({ heading }) => !STATUS.test(keyOf(heading))).flatMap(looseStatuses),
      ...successors.map((field) => ({ ...field, value: "superseded" })),
    ].sort((a, b) => a.line - b.line),
    dates: [
      ...fields.filter(({ key }) => DATE.test(key)),
      ...headed(DATE).flatMap(({ lines: [first] }) => (first ? statement(first.text, first.line) : [])),
    ],
    stray: sections
      .flatMap(fieldsOf)
      .find(({ key, value }) => STATUS.test(key) && opensWithStatus(value) && statusIn(value) !== "accepted"),
  };
}

/** `## Status: accepted`, or fields that a `---` right under them has turned into a heading. */
function headingFields({ heading, line }: Section): Field[] {
  return heading
    .split("\n")
    .flatMap((text, index) => fieldIn(text, line + index) ?? [])
    .filter(({ value }) => value !== "");
}

/** `Status — rejected`, a bold Status with its value below, or a banner such as `**Deprecated**`. */
function looseStatuses({ lines }: Section): Field[] {
  return lines.flatMap(({ text, line, field }, index) => {
    if (field || !(LOOSE_LABEL.test(text) || BANNER.test(text))) return [];
    const value = text.replace(LOOSE_LABEL, "") || (lines[index + 1]?.text ?? "");
    return opensWithStatus(value) ? statement(value, line) : [];
  });
}

/** The first line under a Status heading, and any later one that also gives a status. */
function statusesUnder(section: Section): Field[] {
  const lines = section.lines.filter(
    ({ text, field }) =>
      !text.startsWith(UNTICKED) &&
      plain(text) !== "" &&
      ![STATUS, DATE, SUCCESSOR].some((name) => name.test(field?.key ?? "")),
  );
  const isGivenAsField = fieldsOf(section).some(({ key }) => STATUS.test(key) || SUCCESSOR.test(key));
  if (lines.length === 0 && !isGivenAsField) return [statement("", section.line)];
  return lines
    .filter(({ text }, index) => (index === 0 && !isGivenAsField) || opensWithStatus(text))
    .map(({ text, line }) => statement(text, line));
}

function statement(value: string, line: number): Field {
  return { key: "", label: "", value, line };
}
