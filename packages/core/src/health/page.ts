import { formatDollars } from "../budgets/amount.ts";
import { ENDED_STATUSES, TaskStatus } from "../task.ts";
import { count, formatDuration, formatTime } from "../text.ts";
import { agentLines, countByState, NAME_CHARACTERS } from "./agent-lines.ts";
import type { OrgHealth } from "./org-health.ts";
import { bold, brief, firstOf, type Line, line, type Section, withCommands } from "./spans.ts";

export type { Line, Section, Span } from "./spans.ts";

/** Org health in words, for the Home tab and the terminal alike. */
export interface HealthPage {
  title: string;
  note: string;
  sections: Section[];
}

const LINES_SHOWN = 8;
const REASONS = { asked: "asked you", looped: "looped", failed: "failed", stuck: "got stuck" };

export function healthPage(health: OrgHealth): HealthPage {
  const { waiting, stuck, overdue, agents, days } = health;
  const sections = [
    { title: "⚠️ Trouble", lines: troubleLines(health) },
    { title: `🚧 Stuck · ${stuck.count}`, lines: taskLines(stuck, health) },
    { title: `📅 Overdue · ${overdue.count}`, lines: taskLines(overdue, health) },
    { title: `Waiting on you · ${waiting.count}`, lines: or(taskLines(waiting, health), "Nothing.") },
    { title: `Agents · ${countByState(agents) || 0}`, lines: or(agentLines(agents), "Add one in ORG.md.") },
    { title: "Pipeline", lines: pipelineLines(health) },
    { title: "Bottlenecks", lines: or(bottleneckLines(health), "Nothing is piling up.") },
    { title: "Hand-offs", lines: or(handOffLines(health), "None.") },
    { title: "Escalations", lines: escalationLines(health) },
    {
      title: `Cost · ${formatDollars(health.cost.microdollars)}`,
      lines: or(costLines(health), "No agent has spent."),
    },
  ];
  return {
    title: brief(health.name, 100) || "Your company",
    note: `As of ${formatTime(new Date(health.at), health.timeZone)}. Hand-offs, escalations and cost are for the last ${days} days.`,
    sections: sections.filter(({ lines }) => lines.length > 0),
  };
}

function or(lines: Line[], otherwise: string): Line[] {
  return lines.length > 0 ? lines : [line(otherwise)];
}

function named({ agents }: OrgHealth, id: string | null): string {
  return id === null ? "You" : brief(agents.find((agent) => agent.id === id)?.name ?? id, NAME_CHARACTERS);
}

function age({ at }: OrgHealth, since: string): string {
  return formatDuration(new Date(since), new Date(at));
}

function troubleLines({ troubles, failures }: OrgHealth): Line[] {
  const details = failures.map(({ error, jobs, parked }) =>
    line(`${count(jobs, "job")} ${parked ? "parked" : "held"}: ${brief(error, 300)}`),
  );
  return [...troubles.map(({ message }) => withCommands(message)), ...firstOf(details, 3)];
}

function taskLines({ count: total, tasks }: OrgHealth["stuck"], health: OrgHealth): Line[] {
  const lines = tasks.map(({ id, url, title, since, cause, next }) =>
    line(
      { text: id, url },
      " ",
      bold(brief(title, 50)),
      ` · ${age(health, since)}\n${brief(cause, 200)} `,
      withCommands(next),
    ),
  );
  return firstOf(lines, LINES_SHOWN, total);
}

function pipelineLines({ pipeline, days }: OrgHealth): Line[] {
  const tally = (statuses: readonly TaskStatus[]): string =>
    statuses.flatMap((status) => (pipeline[status] > 0 ? `${pipeline[status]} ${status}` : [])).join(" · ") ||
    "none";
  const open = TaskStatus.exclude([...ENDED_STATUSES]).options;
  return [line(`Open: ${tally(open)}`), line(`Ended in ${days} days: ${tally(ENDED_STATUSES)}`)];
}

function bottleneckLines(health: OrgHealth): Line[] {
  return health.bottlenecks.map(({ holder, tasks, since }) =>
    line(bold(named(health, holder)), ` · ${count(tasks, "task")} waiting, up to ${age(health, since)}`),
  );
}

function handOffLines(health: OrgHealth): Line[] {
  return health.handOffs
    .slice(0, LINES_SHOWN)
    .map(({ from, to, count: times }) => line(`${named(health, from)} → ${named(health, to)} · ${times}`));
}

function escalationLines({ escalations: { tasks, escalated, rate, reasons } }: OrgHealth): Line[] {
  if (rate === null) return [line("No agent has worked on a task.")];
  const why = Object.entries(REASONS).flatMap(([reason, words]) => {
    const amount = reasons[reason as keyof typeof REASONS];
    return amount > 0 ? `${amount} ${words}` : [];
  });
  const share = ` · ${escalated} of ${count(tasks, "task")} came back to you`;
  return [line(bold(`${Math.round(rate * 100)}%`), share, why.length > 0 ? `\n${why.join(" · ")}` : "")];
}

function costLines(health: OrgHealth): Line[] {
  const dearest = <Spender extends { microdollars: number }>(all: Spender[]): Spender[] =>
    all.filter(({ microdollars }) => microdollars > 0).toSorted((a, b) => b.microdollars - a.microdollars);
  const teams = dearest(health.cost.teams).map(({ manager, agents, microdollars }) =>
    line(bold(`${named(health, manager)}'s team`), ` of ${agents} · ${formatDollars(microdollars)}`),
  );
  const agents = dearest(health.agents).map(({ name, microdollars }) =>
    line(`${brief(name, NAME_CHARACTERS)} · ${formatDollars(microdollars)}`),
  );
  return [...firstOf(teams, LINES_SHOWN), ...firstOf(agents, 2 * LINES_SHOWN)];
}
