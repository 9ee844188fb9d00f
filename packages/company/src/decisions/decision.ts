import { type Decision, LIMITS, shorten } from "@agent-os/core";
import { readableText } from "../files.ts";
import { type Field, keyOf } from "../markdown/field.ts";
import { readFrontMatter, splitFrontMatter } from "../markdown/front-matter.ts";
import { outline, type Section } from "../markdown/outline.ts";
import { plain } from "../markdown/plain.ts";
import { Findings, type Problem } from "../problem.ts";
import { settleDate } from "./date.ts";
import { readRules } from "./rules.ts";
import { statementsIn } from "./statements.ts";
import { settleStatus, statusIn } from "./status.ts";

const SECTION_NAMES = /^(?:status|context|decision|summary|changelog|contextandproblemstatement)$/;

export interface DecisionReading {
  /** Null when the file has an error. */
  decision: Decision | null;
  problems: Problem[];
}

export function readDecision(path: string, saved: string): DecisionReading {
  const { decision, problems } = readRecord(path, saved);
  return { decision, problems };
}

/** `statuses` are the places where it gives its status. */
export function readRecord(path: string, saved: string): DecisionReading & { statuses: Field[] } {
  const findings = new Findings(path);
  const text = readableText(saved, findings);
  const read = text === null ? null : decisionIn(text, findings);
  return { decision: null, statuses: [], ...read, problems: findings.problems };
}

function decisionIn(text: string, findings: Findings): { decision: Decision; statuses: Field[] } | null {
  const { path } = findings;
  const { yaml, markdown } = splitFrontMatter(text);
  const { fields, fault } = readFrontMatter(yaml);
  if (fault) findings.error(fault.line, fault.message);
  if (text.trim() === "") findings.error(1, "The file is empty. Write the decision, or delete the file.");
  const sections = outline(markdown, findings);
  if (!sections || findings.hasErrors) return null;

  const heading = titleSection(sections);
  const title = plain(heading?.heading ?? fields.find(({ key }) => key === "title")?.value ?? "");
  const { statuses, dates, stray } = statementsIn(fields, sections, heading);
  const isInDoubt = statuses.length === 0 && stray !== undefined;
  if (isInDoubt) {
    const doubt = "This status may be the decision's or only this section's, so the decision binds nobody.";
    findings.warn(stray.line, `${doubt} Put its status under the title.`);
  }
  const decision: Decision = {
    path,
    title: shorten(title || titleFromPath(path), LIMITS.titleCharacters),
    status: isInDoubt ? "proposed" : settleStatus(statuses, findings),
    date: settleDate(dates, findings),
    body: withoutHeading(markdown, heading),
  };
  const rules = readRules(yaml, markdown, findings);
  if (
    rules.length > 0 &&
    decision.status === "proposed" &&
    (isInDoubt || statuses.some(({ value }) => statusIn(value) !== "proposed"))
  ) {
    findings.error(
      statuses[0]?.line ?? 1,
      "A decision with rules needs a clear status, or they would lapse by a slip.",
    );
  }
  return findings.hasErrors
    ? null
    : { decision: rules.length > 0 ? { ...decision, rules } : decision, statuses };
}

/** The first H1, or else the first heading, unless it only names a part of the record. */
function titleSection(sections: Section[]): Section | undefined {
  const section = sections.find(({ depth }) => depth === 1) ?? sections[1];
  return section && !SECTION_NAMES.test(keyOf(section.heading)) ? section : undefined;
}

function titleFromPath(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
  return name.replace(/^\d+[-_](?=.)/, "").replace(/[-_]+/g, " ");
}

function withoutHeading(markdown: string, heading: Section | undefined): string {
  const lines = markdown.split("\n");
  if (heading) lines.splice(heading.line - 1, heading.headingEnd - heading.line + 1);
  return lines.join("\n").trim();
}
