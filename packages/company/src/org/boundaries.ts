import {
  type Agent,
  DEFAULT_QUIET_HOURS,
  GRANTABLE_TOOLS,
  type Hours,
  readHours,
  TOOL_NAMES,
} from "@agent-os/core";
import { type Field, keyOf } from "../markdown/field.ts";
import { type Findings, quoted } from "../problem.ts";
import { type Role, settingIn } from "./role.ts";

/** Applies `Extra tools` and `Deny tools` to an allow list, and reads `Writes`. A denial wins. */
export function readBoundaries(
  { fields }: Role,
  allowed: string[] | null,
  findings: Findings,
): Pick<Agent, "tools" | "writes"> {
  const [extra, denied] = [fields.get("extratools"), fields.get("denytools")].map(
    (field) => field && toolsIn(field, findings),
  );
  const tools =
    extra || denied
      ? [...(allowed ?? TOOL_NAMES), ...(extra ?? [])].filter((tool) => !denied?.includes(tool))
      : allowed;
  const writes = fields.get("writes");
  return { tools, ...(writes && { writes: listIn(writes).filter((path) => path.toLowerCase() !== "none") }) };
}

/** A misspelt denial would deny nothing, so an unknown name is an error. */
function toolsIn(field: Field, findings: Findings): string[] {
  return listIn(field).flatMap((name) => {
    const tool = GRANTABLE_TOOLS.find((known) => keyOf(known) === keyOf(name));
    if (!tool)
      findings.error(
        field.line,
        `There is no tool ${quoted(name)}. Choose from ${GRANTABLE_TOOLS.join(", ")}.`,
      );
    return tool ?? [];
  });
}

function listIn(field: Field): string[] {
  return settingIn(field)
    .split(/[,;]| and /)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function readQuietHours(field: Field | undefined, findings: Findings): Hours | null {
  if (!field) return DEFAULT_QUIET_HOURS;
  const written = settingIn(field);
  const hours = readHours(written);
  if (hours && hours.to - hours.from < 1440 && hours.from - hours.to < 1440) return hours;
  if (/^(?:none|off)$/i.test(written)) return null;
  findings.error(
    field.line,
    `Quiet hours is ${quoted(written)}. Write a range such as 22:00-07:00, or none.`,
  );
  return DEFAULT_QUIET_HOURS;
}
