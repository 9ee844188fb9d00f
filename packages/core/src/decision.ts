import { z } from "zod";

export const DecisionStatus = z.enum(["proposed", "accepted", "rejected", "deprecated", "superseded"]);
export type DecisionStatus = z.infer<typeof DecisionStatus>;

/** A file in `decisions/`. Accepted ones bind every agent. */
export const Decision = z.object({
  path: z.string(),
  title: z.string(),
  status: DecisionStatus,
  /** YYYY-MM-DD. */
  date: z.string().nullable(),
  /** Its Markdown, without front matter or title. */
  body: z.string(),
});
export type Decision = z.infer<typeof Decision>;
