import { nameOf } from "../agent.ts";
import { formatDollars } from "../budgets/amount.ts";
import { worstFirst } from "../okrs/okr.ts";
import { describeProgress } from "../okrs/wording.ts";
import { taskLabel } from "../task.ts";
import { gist, literal, shorten, withoutMarkers } from "../text.ts";
import { sumOf } from "./charts.ts";
import type { Figures } from "./figures.ts";
import { ITEMS_LISTED, type Setting, type Some, type TaskMention } from "./mention.ts";
import type { ReportName } from "./name.ts";

/** What the digest agent is told. */
export interface Facts {
  report: ReportName;
  shipped: Some<string>;
  shippedInPeriodBefore: number;
  failed: Some<string>;
  decisions: Some<string>;
  stuck: Some<string>;
  stuckOnFounder: number;
  spent: string;
  spentInPeriodBefore: string;
  rollbacks: number;
  okrs: string[];
}

const REMARKS_CHARACTERS = 500;

/** A title that stems from outside text is left out, so that no stranger has a say in the report. */
export function factsOf(report: ReportName, figures: Figures, { agents }: Setting): Facts {
  const named = ({ id, title, agent, isOutside }: TaskMention): string =>
    [taskLabel(id), !isOutside && shorten(title, 80), agent && `(${nameOf(agents, agent)})`]
      .filter(Boolean)
      .join(" ");
  const told = <Item>({ total, items }: Some<Item>, tell: (item: Item) => string): Some<string> => ({
    total,
    items: items.map(tell),
  });
  return {
    report,
    shipped: told(figures.shipped, named),
    shippedInPeriodBefore: figures.shippedBefore,
    failed: told(figures.failed, named),
    decisions: told(figures.decisions, ({ title, status }) => `${shorten(title, 80)} (${status})`),
    stuck: told(figures.stalled, (task) => `${named(task)}: ${task.why}`),
    stuckOnFounder: figures.onYou,
    spent: formatDollars(sumOf(figures.spend, "now")),
    spentInPeriodBefore: formatDollars(sumOf(figures.spend, "before")),
    rollbacks: figures.rollbacks.total,
    okrs: worstFirst(figures.okrs)
      .slice(0, ITEMS_LISTED)
      .map((okr) => `${okr.title}: ${describeProgress(okr)}`),
  };
}

/** A model's words as one short quotation, which cannot pass for the figures. */
export function asRemarks(words: string): string {
  const plain = gist(withoutMarkers(words), REMARKS_CHARACTERS);
  return plain && `> ${literal(plain)}`;
}
