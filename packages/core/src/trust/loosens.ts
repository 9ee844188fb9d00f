import type { Decision } from "../decision.ts";
import type { Rule } from "./rule.ts";
import { writeRule } from "./written-rule.ts";

/** Whether going from one set of decisions to another could let through something that was not let through. */
export function loosens(before: Decision[], after: Decision[]): boolean {
  const [was, is] = [rulesIn(before), rulesIn(after)];
  const lost = [...was].filter(([key]) => !is.has(key));
  const gained = [...is].filter(([key]) => !was.has(key));
  // The strictest rule wins, so losing any but a bare `auto` may uncover a looser one.
  const restricts = ({ level, rate, amount }: Rule): boolean =>
    level !== "auto" || rate !== undefined || amount !== undefined;
  return (
    lost.some(([, rule]) => restricts(rule)) ||
    gained.some(([, { level }]) => level === "auto" || level === "notify")
  );
}

function rulesIn(decisions: Decision[]): Map<string, Rule> {
  const rules = decisions.flatMap(({ status, rules = [] }) => (status === "accepted" ? rules : []));
  return new Map(rules.map((rule) => [JSON.stringify(Object.entries(writeRule(rule)).sort()), rule]));
}
