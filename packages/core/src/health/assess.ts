import { type Task, TaskStatus, taskLabel } from "../task.ts";
import { taskUrl } from "../task-link.ts";
import { diagnose, type TaskCase } from "../watchdog/diagnosis.ts";
import type { HealthFacts } from "./facts.ts";
import { type AgentHealth, HEALTH_DAYS, type OrgHealth } from "./org-health.ts";
import { troublesIn } from "./vitals.ts";

type AgentFacts = HealthFacts["agents"][number];

export function assessHealth(facts: HealthFacts): OrgHealth {
  const { name, timeZone, vitals, handOffs, escalations, microdollars } = facts;
  const attention = (
    { count, first }: HealthFacts["stuck"],
    startOf = ({ since }: TaskCase): Date => since,
  ): OrgHealth["stuck"] => ({
    count,
    tasks: first.map((subject) => ({
      ...nameOfTask(facts, subject.task),
      since: startOf(subject).toISOString(),
      ...diagnose(subject, facts),
    })),
  });
  const pipeline = TaskStatus.options.map((status) => [status, facts.pipeline[status] ?? 0]);
  return {
    name,
    at: vitals.now.toISOString(),
    timeZone,
    days: HEALTH_DAYS,
    troubles: troublesIn(vitals),
    failures: vitals.failures.map(({ error, jobs, parked }) => ({ error, jobs, parked })),
    waiting: attention(facts.waiting),
    stuck: attention(facts.stuck),
    overdue: attention(facts.overdue, ({ task, since }) => task.due ?? since),
    agents: facts.agents.map((agent) => assessAgent(facts, agent)),
    pipeline: Object.fromEntries(pipeline),
    handOffs,
    escalations: {
      ...escalations,
      rate: escalations.tasks > 0 ? escalations.escalated / escalations.tasks : null,
    },
    bottlenecks: facts.bottlenecks.map((each) => ({ ...each, since: each.since.toISOString() })),
    cost: { microdollars, teams: teamsOf(facts.agents) },
  };
}

function assessAgent(facts: HealthFacts, agent: AgentFacts): AgentHealth {
  const { id, name, task, isPaused, microdollars } = agent;
  const { queued = 0, running = 0, moving = 0, stuck = 0, held = 0 } = agent.load ?? {};
  const heldBy = isPaused ? "pause" : held > 0 && moving === 0 ? "budget" : null;
  // An agent that is getting on with one task while another waits is a bottleneck, and is not stuck.
  const isStuck = stuck > 0 && moving === 0;
  const state = isStuck ? "stuck" : !heldBy && queued + running > 0 ? "active" : "idle";
  return { id, name, state, heldBy, task: task && nameOfTask(facts, task), running, queued, microdollars };
}

function nameOfTask(
  facts: HealthFacts,
  task: Pick<Task, "id" | "title" | "thread">,
): NonNullable<AgentHealth["task"]> {
  return { id: taskLabel(task.id), title: task.title, url: taskUrl(facts, task) };
}

/** A team is a manager and everyone below them, so a large team includes its smaller ones. Dearest first. */
function teamsOf(agents: AgentFacts[]): OrgHealth["cost"]["teams"] {
  const reports = Map.groupBy(agents, ({ reportsTo }) => reportsTo);
  return agents
    .filter(({ id }) => reports.has(id))
    .map((manager) => {
      const team = new Set([manager]);
      for (const member of team) for (const report of reports.get(member.id) ?? []) team.add(report);
      const microdollars = [...team].reduce((sum, member) => sum + member.microdollars, 0);
      return { manager: manager.id, agents: team.size, microdollars };
    })
    .toSorted((a, b) => b.microdollars - a.microdollars);
}
