import { nameOf } from "../agent.ts";
import { okrSection } from "../okrs/wording.ts";
import { describeSelection } from "../rollback/wording.ts";
import { count, literal, paragraphs } from "../text.ts";
import { approvalsSection, shippedChart, spendSection } from "./charts.ts";
import type { Figures } from "./figures.ts";
import { linked, listOf, mentionWithAgent, type Setting } from "./mention.ts";
import { describePeriod, isWeek, type Period } from "./period.ts";
import { decidedSection, failedSection, recordLine, stalledSection } from "./sections.ts";

/** `remarks` are the digest agent's sentences, as Markdown. */
export function describeDigest(figures: Figures, period: Period, setting: Setting, remarks = ""): string {
  const earlier = isWeek(period) ? "last week" : "the period before";
  const { shipped, shippedBefore, interruptions } = figures;
  const shippedHeading = `✅ **Shipped: ${shipped.total}**, vs ${shippedBefore} ${earlier}`;
  const sections = {
    "work shipped":
      listOf(shippedHeading, shipped, (task) => mentionWithAgent(task, setting)) ||
      (shippedBefore > 0 && shippedHeading),
    decisions: decidedSection(figures, setting),
    "stuck work": stalledSection("Stuck", figures, setting),
    spend: spendSection(figures, earlier, setting),
    approvals: approvalsSection(figures, setting),
    "trust changes": trustSection(figures, setting),
    rollbacks: rollbackSection(figures, setting),
    interruptions:
      interruptions.total > 0 &&
      `🔔 **Interruptions: ${interruptions.total}**, ${interruptions.unprompted} unprompted`,
  };
  const empty = Object.entries(sections).flatMap(([name, section]) => (section ? [] : name));
  const [whatShipped = false, ...rest] = Object.values(sections);
  return paragraphs(
    `📊 **${isWeek(period) ? "Weekly digest" : "Digest"}**\n${describePeriod(period, setting.timeZone)}`,
    remarks,
    whatShipped,
    shippedChart(figures, setting),
    failedSection(figures, setting),
    ...rest,
    okrSection(figures.okrs, setting),
    empty.length > 0 && `No ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(empty)}.`,
  );
}

function trustSection({ rules, demotions }: Figures, setting: Setting): string | false {
  const total = rules.total + demotions.total;
  const items = [
    ...rules.items.map((rule) => recordLine(rule, setting)),
    ...demotions.items.map(({ agent, class: name }) =>
      literal(`${nameOf(setting.agents, agent)}'s clean record for ${name} starts again`),
    ),
  ];
  return listOf(`🔑 **Trust changes: ${total}**`, { total, items }, String);
}

function rollbackSection({ rollbacks }: Figures, setting: Setting): string | false {
  return listOf(
    `⏪ **Rollbacks: ${rollbacks.total}**`,
    rollbacks,
    ({ selection, tasks, isUndone, thread }) => {
      const what = literal(describeSelection(selection, setting));
      return `${linked(count(tasks, "task"), thread, setting)}: ${what}${isUndone ? " (since undone)" : ""}`;
    },
  );
}
