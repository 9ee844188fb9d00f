import { z } from "zod";
import { Allowance, Amount, limitOf, NOTHING_SPENT } from "./amount.ts";

export type BudgetScope = "company" | `agent:${string}` | `task:${number}`;
export const BudgetScope = z.string().transform((scope) => scope as BudgetScope);

export const DEFAULT_BUDGET_DOLLARS = { company: 25, agent: 10, task: 5 } as const;

export function partsOfScope(scope: BudgetScope): { kind: "company" | "agent" | "task"; id: string } {
  const [kind, id = ""] = scope.split(":");
  return { kind: kind as "company" | "agent" | "task", id };
}

/** A limit set from chat. It lapses with its period, or when ORG.md no longer says `instead`. */
export const BudgetOverride = z.object({ allowance: Allowance, instead: Amount, saidAt: z.string() });
export type BudgetOverride = z.infer<typeof BudgetOverride>;

/** A budget as it is stored. `latest` may be an earlier day's. */
export const Account = z.object({
  scope: BudgetScope,
  configured: Allowance.nullable(),
  latest: z
    .object({ period: z.string(), spent: Amount, reserved: Amount, override: BudgetOverride.nullable() })
    .nullable(),
  /** The terms under which each kind of notice was last given. */
  told: z.record(z.string(), z.string()),
});
export type Account = z.infer<typeof Account>;

/** A budget as it stands now. */
export interface Budget {
  scope: BudgetScope;
  /** The day, or empty for a task. */
  period: string;
  allowance: Allowance & { dollars: number };
  limit: Amount;
  /** The limit by ORG.md alone. */
  configured: Amount;
  override: BudgetOverride | null;
  spent: Amount;
  /** The most that calls in flight can still cost. */
  reserved: Amount;
  /** Changes with the period or the limit, which is when held work may fit again. */
  terms: string;
  told: Account["told"];
}

export function budgetOn(today: string, { scope, configured: written, latest, told }: Account): Budget {
  const { kind } = partsOfScope(scope);
  const day = kind === "task" ? "" : today;
  // A day that has begun goes on, even if the time zone is moved back.
  const current = latest && latest.period >= day ? latest : null;
  const { period = day, spent = NOTHING_SPENT, reserved = NOTHING_SPENT, override = null } = current ?? {};
  const base = { ...written, dollars: written?.dollars ?? DEFAULT_BUDGET_DOLLARS[kind] };
  const configured = limitOf(base);
  const isOverridden =
    override?.instead.microdollars === configured.microdollars &&
    override.instead.tokens === configured.tokens;
  const allowance = isOverridden ? { ...base, ...override.allowance } : base;
  const limit = limitOf(allowance);
  const terms = `${period}/${limit.microdollars}/${limit.tokens}`;
  return { scope, period, allowance, limit, configured, override, spent, reserved, terms, told };
}

/** The unit in which a budget is more used up. */
export function fullerUnit({ spent, limit }: Budget): keyof Amount {
  return spent.tokens / limit.tokens > spent.microdollars / limit.microdollars ? "tokens" : "microdollars";
}

export function isNearlySpent(budget: Budget): boolean {
  const unit = fullerUnit(budget);
  return budget.spent[unit] >= budget.limit[unit] * 0.8;
}

/** Making a format costs far more than using one. */
const DAY_FORMATS = new Map<string, Intl.DateTimeFormat>();

/** Such as 2027-01-31. */
export function calendarDay(time: Date, timeZone: string): string {
  const format = DAY_FORMATS.get(timeZone) ?? new Intl.DateTimeFormat("sv", { timeZone });
  DAY_FORMATS.set(timeZone, format);
  return format.format(time);
}
