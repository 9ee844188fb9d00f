import { nameOf } from "../agent.ts";
import { formatDuration, literal, shorten } from "../text.ts";
import type { Figures, RecordChange, Stalled } from "./figures.ts";
import { linked, listOf, mention, mentionWithAgent, type Setting } from "./mention.ts";

// The lists that several reports share. Each is false when it has nothing to list.

export function shippedSection(title: string, { shipped }: Figures, setting: Setting): string | false {
  return listOf(`✅ **${title}: ${shipped.total}**`, shipped, (task) => mentionWithAgent(task, setting));
}

export function failedSection({ failed }: Figures, setting: Setting): string | false {
  return listOf(`⚠️ **Failed: ${failed.total}**`, failed, (task) => mentionWithAgent(task, setting));
}

export function decidedSection({ decisions, verdicts }: Figures, setting: Setting): string | false {
  const total = decisions.total + verdicts.total;
  const items = [
    ...decisions.items.map((decision) => recordLine(decision, setting)),
    ...verdicts.items.map((task) => `${task.isApproved ? "Yes" : "No"} to ${mention(task, setting)}`),
  ];
  return listOf(`📜 **Decided: ${total}**`, { total, items }, String);
}

export function recordLine({ title, status, thread }: RecordChange, setting: Setting): string {
  const state = status === "accepted" ? "" : ` (${status === "deprecated" ? "revoked" : status})`;
  return linked(literal(shorten(title, 80)), thread, setting) + state;
}

export function stalledSection(title: string, { stalled, onYou }: Figures, setting: Setting): string | false {
  const yours =
    onYou === stalled.total ? `, ${onYou > 1 ? "all " : ""}on you` : `, ${onYou || "none"} on you`;
  return listOf(`⏳ **${title}: ${stalled.total}**${yours}`, stalled, (task) => stalledLine(task, setting));
}

export function stalledLine(task: Stalled, setting: Setting): string {
  const name = literal(nameOf(setting.agents, task.agent ?? "nobody"));
  const onWhom: Record<Stalled["why"], string> = {
    proposal: "You: yes or no?",
    request: `You: ${name} has a request`,
    question: `You: ${name} has a question`,
    unassigned: "You: who takes it?",
    review: "You: review the result",
    held: "You: held until `retry`",
    budget: "You: out of budget",
    paused: `You: ${name} is paused`,
    silent: `${name}: no progress`,
  };
  return `${mention(task, setting)}\n  _${onWhom[task.why]} · ${formatDuration(task.since, setting.now)}_`;
}
