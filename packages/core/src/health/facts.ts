import { z } from "zod";
import { Agent } from "../agent.ts";
import { Task, TaskStatus } from "../task.ts";
import { TaskCase } from "../watchdog/diagnosis.ts";
import { Workspace } from "../workspace.ts";
import { EscalationCounts, HandOff } from "./org-health.ts";
import { Vitals } from "./vitals.ts";

const Cases = z.object({ count: z.int(), first: z.array(TaskCase) });

/** What org health is made from, read in one statement. */
export const HealthFacts = z.object({
  name: z.string(),
  timeZone: z.string(),
  workspace: Workspace.nullable(),
  vitals: Vitals,
  agents: z.array(
    Agent.pick({ id: true, name: true, role: true, reportsTo: true }).extend({
      isPaused: z.boolean(),
      microdollars: z.int(),
      /** Its queued and running tasks. `moving` are running, and neither stuck nor held by a budget. */
      load: z
        .object({ queued: z.int(), running: z.int(), moving: z.int(), stuck: z.int(), held: z.int() })
        .nullable(),
      task: Task.pick({ id: true, title: true, thread: true }).nullable(),
    }),
  ),
  waiting: Cases,
  stuck: Cases,
  overdue: Cases,
  pipeline: z.partialRecord(TaskStatus, z.int()),
  handOffs: z.array(HandOff),
  escalations: EscalationCounts,
  bottlenecks: z.array(z.object({ holder: z.string().nullable(), tasks: z.int(), since: z.coerce.date() })),
  microdollars: z.int(),
});
export type HealthFacts = z.infer<typeof HealthFacts>;
