import { DEFAULT_RUN_CAPS, GRANTABLE_TOOLS, parseAllowance, type RunCaps } from "@agent-os/core";
import { z } from "zod";
import { type Field, keyOf } from "../markdown/field.ts";
import { type Findings, quoted } from "../problem.ts";
import { type Role, settingIn } from "./role.ts";

interface Quantity {
  /** Captures the number. A comma never matches, as 1,500 has two readings. */
  written: RegExp;
  range: z.ZodNumber;
  expected: string;
}

const QUANTITIES = {
  count: { written: /^(\d+)$/, range: z.number().min(1).max(100), expected: "a whole number from 1 to 100" },
  maxturns: {
    written: /^(\d+)(?: turns?)?$/,
    range: z.number().min(1).max(1_000),
    expected: "a whole number from 1 to 1000",
  },
  maxminutes: {
    written: /^(\d*\.?\d+) ?(?:m|mins?|minutes?)?$/,
    range: z.number().positive().max(1_440),
    expected: "minutes above 0 and up to 1440, such as 20",
  },
  maxspend: {
    written: /^(?:\$|us\$|usd)? ?(\d*\.?\d{1,2}) ?(?:\$|usd|dollars?)?$/,
    range: z.number().positive().max(1_000),
    expected: "dollars for one run, above 0 and up to 1000, such as $2.50",
  },
} satisfies Record<string, Quantity>;

export function readQuantity(
  role: Role,
  key: keyof typeof QUANTITIES,
  findings: Findings,
): number | undefined {
  const field = role.fields.get(key);
  if (!field) return undefined;
  const { written, range, expected } = QUANTITIES[key];
  const setting = settingIn(field);
  const amount = setting.toLowerCase().replace(/ ?(?:per |a |\/ ?)run$/, "");
  const { data } = range.safeParse(Number(written.exec(amount)?.[1]));
  if (data === undefined)
    findings.error(field.line, `${field.label} is ${quoted(setting)}. Write ${expected}.`);
  return data;
}

export function readCaps(role: Role, findings: Findings): RunCaps {
  return {
    turns: readQuantity(role, "maxturns", findings) ?? DEFAULT_RUN_CAPS.turns,
    minutes: readQuantity(role, "maxminutes", findings) ?? DEFAULT_RUN_CAPS.minutes,
    dollars: readQuantity(role, "maxspend", findings) ?? DEFAULT_RUN_CAPS.dollars,
    ...readMaxTokens(role.fields.get("maxtokens"), findings),
  };
}

function readMaxTokens(field: Field | undefined, findings: Findings): Pick<RunCaps, "tokens"> {
  if (!field) return {};
  const setting = settingIn(field);
  const tokens = parseAllowance(
    `${setting.replace(/(?: tokens?)?(?: ?(?:per |a |\/ ?)run)?$/i, "")} tokens`,
  )?.tokens;
  if (tokens) return { tokens };
  findings.error(
    field.line,
    `${field.label} is ${quoted(setting)}. Write the tokens for one run, such as 500k.`,
  );
  return {};
}

/** Null allows every tool. A name that is not a tool grants nothing, so a slip never widens the list. */
export function readTools(field: Field | undefined, findings: Findings): string[] | null {
  if (!field) return null;
  const setting = settingIn(field);
  if (/^(?:all|\*)$/i.test(setting)) return null;
  if (/^none$/i.test(setting)) return [];
  const names = setting.split(/[,;]| and /).filter((name) => name.trim() !== "");
  const tools = GRANTABLE_TOOLS.filter((tool) => names.some((name) => keyOf(name) === keyOf(tool)));
  const unknown = names.filter((name) => !tools.some((tool) => keyOf(name) === keyOf(tool)));
  if (unknown.length > 0 || names.length === 0) {
    const cause =
      names.length > 0
        ? `There is no tool ${unknown.slice(0, 3).map(quoted).join(" or ")}`
        : "Tools is empty";
    const left = [...new Set([...tools, "finish"])].join(", ");
    const advice = `Choose from ${GRANTABLE_TOOLS.join(", ")}, or remove the field to allow the usual ones.`;
    findings.warn(field.line, `${cause}, so this agent has only ${left}. ${advice}`);
  }
  return tools;
}
