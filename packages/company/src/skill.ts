import { oneLine, shorten } from "@agent-os/core";
import { fieldIn } from "./markdown/field.ts";
import { readFrontMatter, splitFrontMatter } from "./markdown/front-matter.ts";
import type { Findings } from "./problem.ts";

const MAX_DESCRIPTION_CHARACTERS = 1_024;

/** Empty when the front matter has none. A SKILL.md loads whatever state its front matter is in. */
export function readSkillDescription(text: string, findings: Findings): string {
  const { yaml } = splitFrontMatter(text);
  const { fields, fault } = readFrontMatter(yaml);
  if (fault) findings.warn(fault.line, `${fault.message} The skill still loads.`);
  // The usual fault is an unquoted colon in the description, whose meaning is plain all the same.
  const entries = fault ? yaml.split("\n").flatMap((line, index) => fieldIn(line, index + 1) ?? []) : fields;
  const description = entries.find(({ key }) => key === "description")?.value ?? "";
  return /^[|>][+-]?$/.test(description) ? "" : shorten(oneLine(description), MAX_DESCRIPTION_CHARACTERS);
}
