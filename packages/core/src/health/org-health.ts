import { z } from "zod";
import { TaskStatus } from "../task.ts";
import { Trouble } from "./vitals.ts";

// `GET /api/status` returns this, and the Home tab and the terminal draw it. Users' scripts depend on its shape.

/** Hand-offs, escalations, ended tasks and cost are for this many days. */
export const HEALTH_DAYS = 7;

const Time = z.iso.datetime();
const Holder = z.string().nullable().describe("An agent's id, or null for the orchestrator");
const TaskName = z.object({ id: z.string(), title: z.string(), url: z.string().nullable() });

const Attention = z.object({
  count: z.int(),
  tasks: z
    .array(TaskName.extend({ since: Time, cause: z.string(), next: z.string() }))
    .describe("The first few, by priority and then age"),
});

export const HandOff = z.object({ from: Holder, to: z.string(), count: z.int() });

export const EscalationCounts = z.object({
  tasks: z.int().describe("Tasks that agents worked on"),
  escalated: z.int().describe("Those of them that came back to the orchestrator"),
  reasons: z.object({ asked: z.int(), looped: z.int(), failed: z.int(), stuck: z.int() }),
});

export const AgentHealth = z.object({
  id: z.string(),
  name: z.string(),
  state: z.enum(["stuck", "active", "idle"]),
  heldBy: z.enum(["pause", "budget"]).nullable(),
  task: TaskName.nullable().describe("What it is on, or stuck on"),
  running: z.int(),
  queued: z.int(),
  microdollars: z.int(),
});
export type AgentHealth = z.infer<typeof AgentHealth>;

export const OrgHealth = z.object({
  name: z.string(),
  at: Time,
  timeZone: z.string(),
  days: z.int(),
  troubles: z.array(Trouble),
  failures: z.array(z.object({ error: z.string(), jobs: z.int(), parked: z.boolean() })),
  waiting: Attention.describe("Tasks that wait on the orchestrator"),
  stuck: Attention,
  overdue: Attention,
  agents: z.array(AgentHealth),
  pipeline: z.record(TaskStatus, z.int()).describe("Every open task, and those that ended within `days`"),
  handOffs: z.array(HandOff),
  escalations: EscalationCounts.extend({ rate: z.number().nullable() }),
  bottlenecks: z.array(z.object({ holder: Holder, tasks: z.int(), since: Time })),
  cost: z.object({
    microdollars: z.int(),
    teams: z.array(z.object({ manager: z.string(), agents: z.int(), microdollars: z.int() })),
  }),
});
export type OrgHealth = z.infer<typeof OrgHealth>;
