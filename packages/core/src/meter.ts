import { z } from "zod";

/** What a run has used so far. */
export const Meter = z.object({
  turns: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  cacheReadTokens: z.int(),
  cacheWriteTokens: z.int(),
  microdollars: z.int(),
  /** Time spent waiting for the model. Time spent paused or held does not count. */
  activeMs: z.number(),
  toolUses: z.record(z.string(), z.int()),
  /** The model that the latest reply said it came from. */
  servedBy: z.string().nullable(),
});
export type Meter = z.infer<typeof Meter>;

export const EMPTY_METER: Meter = {
  turns: 0,
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  microdollars: 0,
  activeMs: 0,
  toolUses: {},
  servedBy: null,
};
