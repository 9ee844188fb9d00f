import { z } from "zod";

/** One result of the search. */
export const Hit = z.object({
  kind: z.enum(["memory", "event", "decision", "knowledge"]),
  /** What opens it: `M-7`, `T-42` for an event of that task, or a file's path. */
  id: z.string(),
  /** The name that its importer gave it, or else its id. */
  ref: z.string(),
  /** The matching passage, of 1,000 characters at most. */
  text: z.string(),
  author: z.string().nullable(),
  at: z.coerce.date().nullable(),
  score: z.number(),
});
export type Hit = z.infer<typeof Hit>;
