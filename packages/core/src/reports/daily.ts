import { formatDollars } from "../budgets/amount.ts";
import { okrSection } from "../okrs/wording.ts";
import { count, paragraphs } from "../text.ts";
import { sumOf } from "./charts.ts";
import type { Figures } from "./figures.ts";
import { listOf, mentionWithAgent, type Setting } from "./mention.ts";
import { dayIn } from "./period.ts";
import { decidedSection, failedSection, shippedSection, stalledSection } from "./sections.ts";

export function describeBrief(figures: Figures, setting: Setting, remarks = ""): string {
  return paragraphs(
    `☀️ **Morning brief** · ${dayIn(setting.now, setting.timeZone)}`,
    remarks,
    prioritiesSection("Priorities", figures, setting),
    okrSection(figures.okrs, setting),
    shippedSection("Latest outputs", figures, setting),
    failedSection(figures, setting),
    decidedSection(figures, setting),
    stalledSection("Open items", figures, setting) || "Nothing is waiting on you.",
  );
}

export function describeEvening(figures: Figures, setting: Setting, remarks = ""): string {
  const spent = sumOf(figures.spend, "now");
  return paragraphs(
    `🌙 **Evening summary** · ${dayIn(setting.now, setting.timeZone)}`,
    remarks,
    shippedSection("Shipped", figures, setting),
    failedSection(figures, setting),
    decidedSection(figures, setting),
    prioritiesSection("Still under way", figures, setting),
    stalledSection("Open items", figures, setting) || "Nothing is waiting on you.",
    spent > 0 && `💸 **Spent: ${formatDollars(spent)}**`,
  );
}

/** What agents are told of a brief. Counts only: their orientation names the tasks, and a title may be outside text. */
export function briefForAgents(
  { shipped, failed, decisions, onYou }: Figures,
  { now, timeZone }: Setting,
): string {
  const news = [
    `${count(shipped.total, "task")} shipped`,
    failed.total > 0 && `${failed.total} failed`,
    decisions.total > 0 && `${count(decisions.total, "decision")} changed`,
  ];
  const waiting = onYou > 0 ? ` Waiting on the orchestrator: ${count(onYou, "task")}.` : "";
  return `Brief of ${dayIn(now, timeZone)}: ${news.filter(Boolean).join(", ")} since the one before.${waiting}`;
}

function prioritiesSection(title: string, { priorities }: Figures, setting: Setting): string | false {
  return listOf(
    `📌 **${title}**`,
    priorities,
    (task) => `P${task.priority} ${mentionWithAgent(task, setting)}`,
  );
}
