import { z } from "zod";

export const OkrStatus = z.enum(["on-track", "at-risk", "behind"]);
export type OkrStatus = z.infer<typeof OkrStatus>;

export const LARGEST_OKR_FIGURE = 1e15;

/** A key result, as okrs.json has it. */
export const Okr = z.object({
  id: z.string(),
  objective: z.string().nullable(),
  title: z.string(),
  /** An agent's id, or null for the orchestrator. */
  owner: z.string().nullable(),
  start: z.number(),
  current: z.number(),
  target: z.number(),
  unit: z.string(),
  status: OkrStatus,
});
export type Okr = z.infer<typeof Okr>;

/** A key result with its owner's latest report applied. `task` is where its figure was reported. */
export const OkrStanding = Okr.extend({ updatedAt: z.coerce.date(), task: z.int().nullable() });
export type OkrStanding = z.infer<typeof OkrStanding>;

/** From 0 to 1. The target may lie below the start. */
export function progressOf({ start, current, target }: Okr): number {
  if (start === target) return current <= target ? 1 : 0;
  return Math.min(Math.max((current - start) / (target - start), 0), 1);
}

export function isReached(okr: Okr): boolean {
  return progressOf(okr) === 1;
}

export function worstFirst<Kind extends Okr>(okrs: readonly Kind[]): Kind[] {
  const rank = ({ status }: Okr): number => OkrStatus.options.indexOf(status);
  return okrs.toSorted((a, b) => rank(b) - rank(a));
}
