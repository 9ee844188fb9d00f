import { DEFAULT_MODEL, MODELS, SMALL_MODEL } from "@agent-os/core";
import type { Field } from "../markdown/field.ts";
import { type Findings, quoted } from "../problem.ts";
import { settingIn } from "./role.ts";

export const SAME_AS_LEAD = "same-as-lead";

const ALIASES = new Map<string, string>([
  ...Object.entries(MODELS),
  ...Object.values(MODELS).map((id): [string, string] => [id.replace("claude-", ""), id]),
  ["default", DEFAULT_MODEL],
  ["fastest", SMALL_MODEL],
  ["cheapest", SMALL_MODEL],
  [SAME_AS_LEAD, SAME_AS_LEAD],
]);
const VERSIONED = /^(claude-[a-z]+-)\d{1,2}(?:-\d+)*$/;

/** A model's id, or SAME_AS_LEAD. */
export function readModel(field: Field | undefined, findings: Findings): string {
  if (!field) return DEFAULT_MODEL;
  const written = settingIn(field);
  const name = written
    .toLowerCase()
    .replace(/^.*\/| \(.*\)$/g, "")
    .replace(/[\s._]+/g, "-");
  const known = ALIASES.get(name.replace(/^claude-|-latest$/g, ""));
  if (known) return known;
  const choices = Object.keys(MODELS).join(", ");
  if (isLaterRelease(name)) {
    const cost = "It is called as written, and its spend is counted at the highest price.";
    findings.warn(field.line, `The model ${quoted(name)} has no listed price. ${cost} Listed: ${choices}.`);
    return name;
  }
  const fallback = `is not one that agents can call, so ${DEFAULT_MODEL} is used`;
  findings.warn(field.line, `The model ${quoted(written)} ${fallback}. Choose from ${choices}.`);
  return DEFAULT_MODEL;
}

/** An earlier release than the listed one may be retired, and then every run would fail. */
function isLaterRelease(name: string): boolean {
  const family = VERSIONED.exec(name)?.[1];
  const listed = Object.values(MODELS).find((id) => family && id.startsWith(family));
  const version = name.replace(/-\d{8}$/, "");
  return listed !== undefined && version.localeCompare(listed, "en", { numeric: true }) >= 0;
}
