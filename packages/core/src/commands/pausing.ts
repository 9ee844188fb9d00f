import { nameOf } from "../agent.ts";
import type { Change } from "../change.ts";
import { EVERYONE, isPaused } from "../pause.ts";
import { literal } from "../text.ts";
import type { Situation } from "./situation.ts";

export function pause(change: Change, { agents }: Situation, agent: string | null, saidAt: Date): string {
  change.setPause({ scope: agent ?? EVERYONE, paused: true, saidAt });
  if (!agent) return "⏸️ Everyone is paused. Runs stop before their next action. Say `resume all` to go on.";
  return `⏸️ ${literal(nameOf(agents, agent))} is paused. Say \`resume ${agent}\` to go on.`;
}

export function resume(
  change: Change,
  { agents, pauses }: Situation,
  agent: string | null,
  saidAt: Date,
): string {
  const name = agent && literal(nameOf(agents, agent));
  const covered = pauses.filter(({ scope, paused }) => paused && (!agent || scope === agent));
  if (covered.some((standing) => standing.saidAt > saidAt)) {
    return "That reached me after a later `pause`, so I did not act on it. Say it again if it still stands.";
  }
  for (const { scope } of covered) change.setPause({ scope, paused: false, saidAt });
  if (agent && isPaused(pauses, EVERYONE))
    return `Everyone is paused, ${name} too. Say \`resume all\` to go on.`;
  if (covered.length === 0) return name ? `${name} is not paused.` : "Nobody is paused.";
  return `▶️ ${name ?? "Everyone"} is back at work.`;
}
