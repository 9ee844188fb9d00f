import { z } from "zod";
import { OkrStanding } from "../okrs/okr.ts";
import { Selection } from "../rollback/plan.ts";
import { Thread } from "../workspace.ts";
import { some, TaskMention } from "./mention.ts";
import { Leftovers } from "./period.ts";

/** An open task that is going nowhere until somebody acts. */
export const Stalled = TaskMention.extend({
  why: z.enum([
    "proposal",
    "request",
    "question",
    "unassigned",
    "review",
    "held",
    "budget",
    "paused",
    "silent",
  ]),
  since: z.coerce.date(),
});
export type Stalled = z.infer<typeof Stalled>;

const RecordChange = z.object({ title: z.string(), status: z.string(), thread: Thread.nullable() });
export type RecordChange = z.infer<typeof RecordChange>;

/** All that a digest, a brief or an evening summary says. */
export const Figures = z.object({
  /** Whether anything happened, apart from reports, upkeep and scheduled work that had nothing to say. */
  isEventful: z.boolean(),
  shipped: some(TaskMention),
  shippedBefore: z.int(),
  shippedBy: z.array(z.object({ agent: z.string().nullable(), tasks: z.int() })),
  failed: some(TaskMention),
  decisions: some(RecordChange),
  verdicts: some(TaskMention.extend({ isApproved: z.boolean() })),
  /** In microdollars, dearest first. The agent is null for the reading of messages. */
  spend: z.array(z.object({ agent: z.string().nullable(), now: z.int(), before: z.int() })),
  approvals: z.array(
    z.object({ agent: z.string(), kind: z.enum(["proposal", "request"]), yes: z.int(), answered: z.int() }),
  ),
  /** Decisions that have rules for the gate. */
  rules: some(RecordChange),
  demotions: some(z.object({ agent: z.string(), class: z.string() })),
  rollbacks: some(
    z.object({ selection: Selection, tasks: z.int(), isUndone: z.boolean(), thread: Thread.nullable() }),
  ),
  interruptions: z.object({ total: z.int(), unprompted: z.int() }),

  // The rest is as things stand, whatever the period.
  stalled: some(Stalled),
  /** How many of those wait on the orchestrator. */
  onYou: z.int(),
  priorities: some(TaskMention.extend({ priority: z.int() })),
  okrs: z.array(OkrStanding),
  leftovers: Leftovers,
});
export type Figures = z.infer<typeof Figures>;
