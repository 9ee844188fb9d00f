import { z } from "zod";

export const RunCaps = z.object({
  turns: z.int().positive(),
  minutes: z.number().positive(),
  dollars: z.number().positive(),
});
export type RunCaps = z.infer<typeof RunCaps>;

export const DEFAULT_RUN_CAPS: RunCaps = { turns: 20, minutes: 20, dollars: 2 };

/** The tools that ORG.md can grant. */
export const TOOL_NAMES = [
  "recall",
  "open",
  "remember",
  "report",
  "propose",
  "propose_decision",
  "ask_human",
  "hand_off",
  "finish",
] as const;
export type ToolName = (typeof TOOL_NAMES)[number] | "tidy_memory" | "propose_knowledge" | "revise_skill";

export const Agent = z.object({
  id: z.string(),
  name: z.string(),
  role: z.string(),
  description: z.string(),
  /** A `:shortcode:` or an https URL. */
  icon: z.string().nullable(),
  model: z.string(),
  /** An agent's id, or null for the orchestrator. */
  reportsTo: z.string().nullable(),
  /** Null allows every tool. */
  tools: z.array(z.string()).nullable(),
  caps: RunCaps,
});
export type Agent = z.infer<typeof Agent>;

/** As much of an agent as it takes to recognise and name it. */
export const Colleague = Agent.pick({ id: true, name: true, role: true });
export type Colleague = z.infer<typeof Colleague>;

export function nameOf(agents: readonly Colleague[], id: string): string {
  return agents.find((agent) => agent.id === id)?.name ?? id;
}
