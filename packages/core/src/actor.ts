/** Who acted. Always derived from a credential, never from text. */
export type Actor = `orchestrator:${string}` | `agent:${string}` | "plane";

export const API_ACTOR: Actor = "orchestrator:api";

export function agentIdOf(actor: string): string | null {
  return actor.startsWith("agent:") ? actor.slice("agent:".length) : null;
}
