import { z } from "zod";

export const EVERYONE = "*";

export const Pause = z.object({
  /** An agent's id, or EVERYONE. */
  scope: z.string(),
  paused: z.boolean(),
  saidAt: z.coerce.date(),
});
export type Pause = z.infer<typeof Pause>;

export function isPaused(pauses: readonly Pause[], agent: string): boolean {
  return pauses.some(({ scope, paused }) => paused && (scope === EVERYONE || scope === agent));
}
