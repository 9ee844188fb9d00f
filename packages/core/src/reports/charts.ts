import { nameOf } from "../agent.ts";
import { formatDollars } from "../budgets/amount.ts";
import { count } from "../text.ts";
import { type ChartRow, chart } from "./chart.ts";
import type { Figures } from "./figures.ts";
import type { Setting } from "./mention.ts";

const ROWS = 8;
const HALF_A_CENT = 5_000;

export function sumOf<Key extends string>(rows: readonly Record<Key, number>[], key: Key): number {
  return rows.reduce((sum, row) => sum + row[key], 0);
}

/** Only where the list leaves some out. */
export function shippedChart({ shipped, shippedBy }: Figures, { agents }: Setting): string | false {
  const rows = folded(
    shippedBy.map(({ agent, tasks }) => ({ label: agent ? nameOf(agents, agent) : "Nobody", tasks })),
    (rest) => ({ tasks: sumOf(rest, "tasks") }),
  );
  const most = Math.max(...rows.map(({ tasks }) => tasks));
  return (
    shipped.total > shipped.items.length &&
    rows.length > 1 &&
    chart(rows.map(({ label, tasks }) => ({ share: tasks / most, figures: [`${tasks}`], label })))
  );
}

/** `earlier` names the period before, such as "last week". */
export function spendSection({ spend }: Figures, earlier: string, { agents }: Setting): string | false {
  const rows = folded(
    spend
      .filter(({ now, before }) => Math.max(now, before) >= HALF_A_CENT)
      .map(({ agent, ...amounts }) => ({ label: agent ? nameOf(agents, agent) : "Reading", ...amounts })),
    (rest) => ({ now: sumOf(rest, "now"), before: sumOf(rest, "before") }),
  );
  const most = Math.max(1, ...rows.map(({ now }) => now));
  const isFirst = rows.every(({ before }) => before === 0);
  const bars = rows.map(({ label, now, before }) => {
    return {
      share: now / most,
      figures: [inColumn(now), ...(isFirst ? [] : [changeOf(now, before)])],
      label,
    };
  });
  const [now, before] = [sumOf(spend, "now"), sumOf(spend, "before")].map(formatDollars);
  return spend.length > 0 && `💸 **Spent: ${now}**, vs ${before} ${earlier}\n${chart(bars)}`.trim();
}

export function approvalsSection({ approvals }: Figures, { agents }: Setting): string | false {
  const tally = (
    some: readonly Record<"yes" | "answered", number>[],
  ): Record<"yes" | "answered", number> => ({
    yes: sumOf(some, "yes"),
    answered: sumOf(some, "answered"),
  });
  const rate = ({ yes, answered }: ReturnType<typeof tally>): string =>
    `${Math.round((100 * yes) / answered)}%`;
  const byAgent = [...Map.groupBy(approvals, ({ agent }) => agent)]
    .map(([agent, own]) => ({ label: nameOf(agents, agent), ...tally(own) }))
    .sort((a, b) => b.answered - a.answered);
  const bars = folded(byAgent, tally).map(
    (row): ChartRow => ({
      ...row,
      share: row.yes / row.answered,
      figures: [rate(row), `${row.yes}/${row.answered}`],
    }),
  );
  const kinds = [...Map.groupBy(approvals, ({ kind }) => kind)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([kind, own]) => {
      const { yes, answered } = tally(own);
      return `${yes} of ${count(answered, kind)}`;
    });
  return (
    bars.length > 0 &&
    `👍 **Approved: ${rate(tally(approvals))}**\nYes to ${kinds.join(" and ")}\n${chart(bars)}`
  );
}

/** Rows past the last share one, so that a chart still adds up to its total. */
function folded<Row extends { label: string }>(rows: Row[], add: (rest: Row[]) => Omit<Row, "label">): Row[] {
  if (rows.length <= ROWS) return rows;
  return [...rows.slice(0, ROWS - 1), { ...add(rows.slice(ROWS - 1)), label: "Others" } as Row];
}

function inColumn(microdollars: number): string {
  const dollars = microdollars / 1_000_000;
  return `$${dollars.toFixed(dollars < 1_000 ? 2 : 0)}`;
}

function changeOf(now: number, before: number): string {
  if (before === 0) return "n/a";
  const percent = Math.round((100 * (now - before)) / before);
  return percent >= 1_000 ? ">10x" : `${percent > 0 ? "+" : ""}${percent}%`;
}
