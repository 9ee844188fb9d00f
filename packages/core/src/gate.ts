import type { Agent, ToolName } from "./agent.ts";
import { LIMITS } from "./limits.ts";
import { isPaused, type Pause } from "./pause.ts";
import type { Task } from "./task.ts";

/** An action that an agent wants to take, with everything the gate needs to judge it. */
export interface Attempt {
  tool: ToolName;
  agent: Agent;
  task: Task;
  run: string;
  /** How often this run has already used the tool. */
  earlierUses: number;
  pauses: readonly Pause[];
}

const USES_PER_RUN: Partial<Record<ToolName, number>> = {
  propose: LIMITS.proposalsPerRun,
  report: LIMITS.reportsPerRun,
};

/** Every agent may finish, or a run could never end. */
export function hasTool(agent: Agent, tool: ToolName): boolean {
  return tool === "finish" || agent.tools === null || agent.tools.includes(tool);
}

/** The one gate. Returns why the action is refused, in words for the agent, or null to allow it. */
export function gate({ tool, agent, task, run, earlierUses, pauses }: Attempt): string | null {
  if (task.run !== run) return "This run has ended, so it can no longer act on the task.";
  if (isPaused(pauses, agent.id)) {
    return "You were paused, so this was not done. You have been resumed since: do it again if it still applies.";
  }
  if (!hasTool(agent, tool))
    return `ORG.md does not give you ${tool}. Work without it, or finish and say so.`;
  if (earlierUses >= (USES_PER_RUN[tool] ?? Number.POSITIVE_INFINITY)) {
    return `A run may use ${tool} ${USES_PER_RUN[tool]} times. Put the rest in your result.`;
  }
  // Under a proposal, the "yes" that answers a question would approve it.
  if (!task.approved && (tool === "hand_off" || tool === "ask_human")) {
    return "This proposal is not approved. Answer the orchestrator, stating what you assume, and finish.";
  }
  if (tool === "hand_off" && task.hops >= LIMITS.handoffsWithoutHuman) {
    return `The task has changed hands ${task.hops} times with no word from the orchestrator. Finish, or ask them.`;
  }
  return null;
}
