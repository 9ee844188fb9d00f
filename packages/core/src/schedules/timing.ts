import { z } from "zod";
import { Hours } from "../trust/rule.ts";

/** When something recurs. All of it is read on a wall clock. */
export const Timing = z.object({
  /** As the orchestrator put it. */
  words: z.string(),
  cron: z.string(),
  /** Repeats through each day that `cron` picks, from the start of its hours if it has any. */
  everyMinutes: z.int().optional(),
  /** Keeps only every nth day or week. */
  stride: z.object({ count: z.int(), days: z.int() }).optional(),
  /** The words name no time of day, so `cron` has the usual one. */
  isUntimed: z.literal(true).optional(),
  hours: Hours.optional(),
  /** Without one, the company's, whatever that is at the time. */
  timeZone: z.string().optional(),
});
export type Timing = z.infer<typeof Timing>;

export const MINUTES_IN_A_DAY = 1_440;

/** An IANA name as Intl spells it, or null. */
export function knownTimeZone(written: string): string | null {
  // Intl also takes abbreviations, and reads BST as Bangladesh.
  if (!/\/|^(?:utc|gmt)$/i.test(written)) return null;
  try {
    return new Intl.DateTimeFormat("en", { timeZone: written.replaceAll(" ", "_") }).resolvedOptions()
      .timeZone;
  } catch {
    return null;
  }
}
