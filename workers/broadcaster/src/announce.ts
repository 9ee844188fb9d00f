import type { Problem } from "@agent-os/company";
import { type Change, count, type Decision, literal, notice, shorten } from "@agent-os/core";
import type { Mirror } from "@agent-os/plane";

export interface Synced {
  head: string;
  decisions: Decision[];
  /** Only those in files that this sync changed, so that each is reported once. */
  problems: Problem[];
}

interface Difference {
  kind: "added" | "changed" | "removed";
  decision: Decision;
}

const HEADINGS = { added: "New decision", changed: "Decision changed", removed: "Decision removed" } as const;
const PROBLEM_HEADINGS = {
  error: "⚠️ **I could not read these files.** Their last good versions still apply.",
  warning: "🤔 **These files loaded, but need a look.**",
};
const ANNOUNCED_ONE_BY_ONE = 3;
const LISTED = 10;

/** Logs what a sync changed, and tells #ops about decisions and broken files. */
export function announceSync(change: Change, before: Mirror, { head, decisions, problems }: Synced): void {
  change.record("company.synced", { data: { from: before.head, to: head } });
  const differences = compare(before.decisions, decisions);
  for (const { kind, decision } of differences) {
    const { path, status, title } = decision;
    change.record(`decision.${kind}`, { data: { path, status }, text: { title } });
  }

  if (differences.length > ANNOUNCED_ONE_BY_ONE || (before.head === null && differences.length > 0)) {
    const heading = `📜 **${count(differences.length, "decision")} ${before.head ? "updated" : "loaded"}**`;
    const lines = differences.map(({ kind, decision }) => {
      const state = kind === "removed" ? kind : decision.status;
      return literal(decision.title) + (state === "accepted" ? "" : ` (${state})`);
    });
    change.post({ named: "ops" }, notice(listed(heading, lines)));
  } else {
    for (const difference of differences) announceDecision(change, difference);
  }
  for (const [severity, heading] of Object.entries(PROBLEM_HEADINGS)) {
    const lines = problems
      .filter((problem) => problem.severity === severity)
      .map(({ path, line, message }) => literal(`${path}, line ${line}: ${message}`));
    if (lines.length > 0) change.post({ named: "ops" }, notice(listed(heading, lines)));
  }
}

function announceDecision(change: Change, { kind, decision }: Difference): void {
  const binds = kind !== "removed" && decision.status === "accepted";
  const body = kind === "removed" ? "" : shorten(decision.body, 600);
  const state = kind === "removed" ? "" : ` · ${decision.status}`;
  change.post(
    { named: "ops" },
    {
      ...notice(`📜 **${HEADINGS[kind]}: ${literal(decision.title)}**\n\n${body}`.trim()),
      footer: `${decision.path}${state} · binds ${binds ? "every agent" : "nobody"}`,
    },
  );
}

function compare(before: Decision[], after: Decision[]): Difference[] {
  const unseen = new Map(before.map((decision) => [decision.path, decision]));
  const differences: Difference[] = [];
  for (const decision of after) {
    const old = unseen.get(decision.path);
    unseen.delete(decision.path);
    const isSame =
      old?.title === decision.title && old.status === decision.status && old.body === decision.body;
    if (!isSame) differences.push({ kind: old ? "changed" : "added", decision });
  }
  return [
    ...differences,
    ...[...unseen.values()].map((decision): Difference => ({ kind: "removed", decision })),
  ];
}

function listed(heading: string, lines: string[]): string {
  const more = lines.length > LISTED ? [`and ${lines.length - LISTED} more`] : [];
  return [heading, ...[...lines.slice(0, LISTED), ...more].map((line) => `- ${line}`)].join("\n");
}
