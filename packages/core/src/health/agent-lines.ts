import type { AgentHealth } from "./org-health.ts";
import { bold, brief, type Line, line } from "./spans.ts";

export const NAME_CHARACTERS = 30;
/** Past this many, agents are listed by name alone. */
const AGENTS_IN_FULL = 20;
const NAMES_IN_A_LINE = 15;
const ICONS = { stuck: "🔴", active: "🟢", idle: "💤" } as const;
const STATES = ["stuck", "active", "idle"] as const;
const HOLDS = { pause: ", paused", budget: ", out of budget" };

export function countByState(agents: AgentHealth[]): string {
  return STATES.map((state) => [agents.filter((agent) => agent.state === state).length, state])
    .filter(([amount]) => amount)
    .map((pair) => pair.join(" "))
    .join(" · ");
}

/** Every agent, those that need a look first. */
export function agentLines(agents: AgentHealth[]): Line[] {
  const sorted = agents.toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
  const rest = Map.groupBy(sorted.slice(AGENTS_IN_FULL), ({ state }) => state);
  const listed = [...rest].flatMap(([state, some]) =>
    Array.from({ length: Math.ceil(some.length / NAMES_IN_A_LINE) }, (_, index) => {
      const names = some.slice(index * NAMES_IN_A_LINE, (index + 1) * NAMES_IN_A_LINE);
      return line(
        `${ICONS[state]} Also ${state}: ${names.map(({ name }) => brief(name, NAME_CHARACTERS)).join(", ")}`,
      );
    }),
  );
  return [...sorted.slice(0, AGENTS_IN_FULL).map(inFull), ...listed];
}

function inFull({ name, state, heldBy, task, running, queued }: AgentHealth): Line {
  const others = running + queued - 1;
  const work = task
    ? line(
        " · ",
        { text: task.id, url: task.url },
        ` ${brief(task.title, 30)}${others > 0 ? ` (+${others})` : ""}`,
      )
    : [];
  return line(
    `${ICONS[state]} `,
    bold(brief(name, NAME_CHARACTERS)),
    ` ${state}${heldBy ? HOLDS[heldBy] : ""}`,
    work,
  );
}
