import { z } from "zod";
import { type Colleague, nameOf } from "../agent.ts";
import type { Button, Post } from "../post.ts";
import { taskLabel } from "../task.ts";
import { count, literal } from "../text.ts";
import { type Amount, formatDollars, formatIn } from "./amount.ts";
import { type Budget, BudgetScope, fullerUnit, partsOfScope } from "./budget.ts";
import type { BudgetStop } from "./funding.ts";

export function budgetName(scope: BudgetScope, agents: readonly Colleague[]): string {
  const { kind, id } = partsOfScope(scope);
  if (kind === "task") return `${taskLabel(Number(id))}'s budget`;
  return `${kind === "agent" ? literal(nameOf(agents, id)) : "The company"}'s budget for today`;
}

/** The words that raise a budget, up to the amount. */
export function raiseWords(scope: BudgetScope): string {
  const { kind, id } = partsOfScope(scope);
  if (kind === "task") return `raise budget ${taskLabel(Number(id))}`;
  return kind === "agent" ? `raise ${id}'s budget` : "raise company budget";
}

export function usedOf({ spent, limit }: Budget, unit: keyof Amount): string {
  return `${formatIn(unit, spent)} of ${formatIn(unit, limit)}`;
}

export function budgetWarning(budget: Budget, agents: readonly Colleague[]): Post {
  const unit = fullerUnit(budget);
  const percent = Math.floor((budget.spent[unit] / budget.limit[unit]) * 100);
  return {
    from: null,
    markdown: `⚠️ ${budgetName(budget.scope, agents)} is ${percent}% spent: ${usedOf(budget, unit)}. Work stops at the limit.`,
    buttons: [raiseButton(budget, unit), { label: "Show spend", press: { text: spendWords(budget.scope) } }],
    ping: "wanted",
  };
}

/** `held` is the task in whose thread it is said. */
export function budgetStopped(
  { budget, unit }: BudgetStop,
  agents: readonly Colleague[],
  held?: number,
): Post {
  const until = budget.period ? "until tomorrow, or until you raise it" : "until you raise it";
  const cause = `${budgetName(budget.scope, agents)} cannot cover another model call: ${usedOf(budget, unit)} spent.`;
  return {
    from: null,
    markdown: `🛑 ${cause} ${held ? taskLabel(held) : "Work"} is held ${until}. Nothing is lost.`,
    buttons: [{ ...raiseButton(budget, unit), primary: true }],
    // A day's budget pings once, in #ops, however many tasks it holds.
    ping: held && budget.period ? undefined : "always",
  };
}

export const StoppedBudget = z.object({ scope: BudgetScope, tasks: z.int() });
export type StoppedBudget = z.infer<typeof StoppedBudget>;

export function stoppedLine({ scope, tasks }: StoppedBudget, agents: readonly Colleague[]): string {
  return `🛑 ${budgetName(scope, agents)} is holding ${count(tasks, "task")}. Say \`${raiseWords(scope)} by $5\`.`;
}

/** It names the new limit and not a step, so a second tap changes nothing. */
function raiseButton({ scope, limit, spent }: Budget, unit: keyof Amount): Button {
  const step = unit === "tokens" ? 100_000 : 1_000_000;
  const doubled = Math.ceil((2 * Math.max(limit[unit], spent[unit])) / step) * step;
  const typed = unit === "tokens" ? `${doubled} tokens` : formatDollars(doubled);
  const label = `Raise to ${formatIn(unit, { ...limit, [unit]: doubled })}`;
  return { label, press: { text: `${raiseWords(scope)} to ${typed}` } };
}

function spendWords(scope: BudgetScope): string {
  const { kind, id } = partsOfScope(scope);
  return `spend ${kind === "task" ? taskLabel(Number(id)) : id || "today"}`;
}
