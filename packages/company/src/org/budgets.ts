import { type Allowance, type CompanyBudgets, LARGEST_ALLOWANCE, parseAllowance } from "@agent-os/core";
import type { Field } from "../markdown/field.ts";
import { type Findings, quoted } from "../problem.ts";
import { settingIn } from "./role.ts";

const PERIODS = { day: / ?(?:per |a |each |\/ ?)day\b/gi, task: / ?(?:per |a |each |\/ ?)task\b/gi };
/** Ignoring one of these in silence would leave a limit other than the one that was meant. */
const MISNAMED = /^(?:(?:company|weekly|monthly|total)?budget|budgetper(?:day|task)|daily(?:spend|limit))$/;

/** An agent's `Daily budget`. */
export function readDailyBudget(
  fields: ReadonlyMap<string, Field>,
  findings: Findings,
): { budget?: Allowance } {
  const budget = readAllowance(fields.get("dailybudget"), "day", findings);
  return budget ? { budget } : {};
}

/** `fields` are those that describe the whole company. */
export function readCompanyBudgets(fields: Field[], findings: Findings): CompanyBudgets {
  for (const { label, line } of fields.filter(({ key }) => MISNAMED.test(key)))
    findings.warn(
      line,
      `${quoted(label)} is not a field, so it has no effect. Use Daily budget or Task budget.`,
    );
  const only = (name: string): Field | undefined => {
    const [first, ...others] = fields.filter(({ key }) => key === name);
    for (const { label, line } of others.filter(({ value }) => value !== first?.value))
      findings.error(line, `${label} is already set on line ${first?.line}. Keep one.`);
    return first;
  };
  return {
    company: readAllowance(only("dailybudget"), "day", findings),
    task: readAllowance(only("taskbudget"), "task", findings),
  };
}

function readAllowance(
  field: Field | undefined,
  per: "day" | "task",
  findings: Findings,
): Allowance | undefined {
  if (!field) return undefined;
  const setting = settingIn(field);
  const allowance = parseAllowance(setting.replace(PERIODS[per], ""));
  if (!allowance) {
    const advice = `Write dollars for one ${per}, above 0 and up to ${LARGEST_ALLOWANCE.dollars} with no commas, or tokens, or both, such as $10 and 5M tokens.`;
    findings.error(field.line, `${field.label} is ${quoted(setting)}. ${advice}`);
  }
  return allowance ?? undefined;
}
