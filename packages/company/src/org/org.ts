import type { Agent } from "@agent-os/core";
import { type CompanyBudgets, DEFAULT_QUIET_HOURS, type Hours } from "@agent-os/core";
import type { Field } from "../markdown/field.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { fieldsOf, outline, type Section } from "../markdown/outline.ts";
import { plain } from "../markdown/plain.ts";
import { type Findings, quoted } from "../problem.ts";
import { readQuietHours } from "./boundaries.ts";
import { readCompanyBudgets } from "./budgets.ts";
import { linkReports } from "./reporting.ts";
import { readRole, settingIn } from "./role.ts";
import { hireAgents } from "./roster.ts";
import { readStructure } from "./structure.ts";

export interface Org {
  name: string;
  /** An IANA name. */
  timeZone: string;
  quietHours: Hours | null;
  budgets: CompanyBudgets;
  agents: Agent[];
}

export const EMPTY_ORG: Org = {
  name: "My company",
  timeZone: "UTC",
  quietHours: DEFAULT_QUIET_HOURS,
  budgets: {},
  agents: [],
};

export function readOrg(text: string, findings: Findings): Org {
  if (text.trim() === "")
    findings.error(1, "The file is empty. Give it a # name and a ## Structure section.");
  const sections = outline(splitFrontMatter(text).markdown, findings);
  if (!sections || findings.hasErrors) return EMPTY_ORG;

  const roles = within(sections, /\bstructure\b/i)
    .filter(({ depth }) => depth > 2)
    .map((section) => readRole(section, findings));
  const { positions, humans } = readStructure(roles, findings);
  if (positions.length === 0) {
    findings.warn(1, "There are no agents. Add a ### heading for each one under ## Structure.");
  }
  const identity = [...sections.filter(({ depth }) => depth < 2), ...within(sections, /identity/i)];
  const timeZone = identity.flatMap(fieldsOf).find(({ key }) => key === "timezone");
  return {
    name: readName(sections, findings),
    timeZone: timeZone ? readTimeZone(timeZone, findings) : EMPTY_ORG.timeZone,
    quietHours: readQuietHours(
      identity.flatMap(fieldsOf).find(({ key }) => key === "quiethours"),
      findings,
    ),
    budgets: readCompanyBudgets(
      [...identity, ...within(sections, /^budgets?$/i)].flatMap(fieldsOf),
      findings,
    ),
    agents: linkReports(hireAgents(positions, findings), humans, findings),
  };
}

/** Each H2 that matches, with the sections under it. */
function within(sections: Section[], name: RegExp): Section[] {
  let isInside = false;
  return sections.filter(({ depth, heading }) => {
    if (depth <= 2) isInside = depth === 2 && name.test(plain(heading));
    return isInside;
  });
}

function readName(sections: Section[], findings: Findings): string {
  const title = sections.find(({ depth }) => depth === 1);
  const name = plain(title?.heading ?? "");
  if (name === "" || /\{\{.*\}\}/.test(name)) {
    findings.warn(title?.line ?? 1, "The company has no name yet. Start the file with # and its name.");
  }
  return name || EMPTY_ORG.name;
}

function readTimeZone(field: Field, findings: Findings): string {
  const written = settingIn(field).replace(/ \(.*\)$/, "");
  // Intl also takes abbreviations, and reads BST as Bangladesh.
  const zone = /\/|^(?:utc|gmt)$/i.test(written) ? knownZone(written.replaceAll(" ", "_")) : null;
  if (zone) return zone;
  const advice = "Write one such as Europe/Lisbon, America/New_York or UTC.";
  findings.error(field.line, `The time zone ${quoted(written)} is not an IANA name. ${advice}`);
  return EMPTY_ORG.timeZone;
}

function knownZone(timeZone: string): string | null {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return null;
  }
}
