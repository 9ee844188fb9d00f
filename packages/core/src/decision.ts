import { z } from "zod";
import { Rule } from "./trust/rule.ts";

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
  /** What the gate enforces while it is accepted. */
  rules: z
    .array(Rule)
    .nullish()
    .transform((rules) => rules ?? undefined)
    .optional(),
});
export type Decision = z.infer<typeof Decision>;
