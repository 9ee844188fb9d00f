import { type Colleague, findAgent } from "@agent-os/core";
import { refuse } from "../errors.ts";

/** The id of the agent that a caller named, by id or by name. */
export function idOf(agents: Colleague[], named: string): string {
  const agent = findAgent(agents, named);
  const known = agents.slice(0, 20).map(({ id }) => id);
  return agent?.id ?? refuse(400, `There is no agent "${named}". Use one of: ${known.join(", ")}.`);
}
