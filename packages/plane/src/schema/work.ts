import type { Task, TaskStatus, Thread, Work, Workspace } from "@agent-os/core";
import { boolean, integer, jsonb, text, uuid } from "drizzle-orm/pg-core";
import { group, schema, serial, time } from "./columns.ts";

export const company = schema.table("company", {
  group: group(),
  name: text().notNull(),
  timeZone: text("time_zone").notNull(),
  head: text(),
  workspace: jsonb().$type<Workspace>(),
  tickedAt: time("ticked_at").notNull(),
  sweptAt: time("swept_at").notNull(),
  catchingUp: boolean("catching_up").notNull(),
  budgets: jsonb().notNull(),
  tidiedThrough: integer("tidied_through").notNull(),
  quietHours: jsonb("quiet_hours"),
  away: jsonb().notNull(),
  actionsBegun: integer("actions_begun").notNull(),
  embeddingModel: text("embedding_model"),
  wasSetupOffered: boolean("was_setup_offered").notNull(),
  setup: jsonb(),
  firehoseCursor: text("firehose_cursor"),
  restoredAt: time("restored_at"),
  lastRestoredTask: integer("last_restored_task"),
});

export const tasks = schema.table("tasks", {
  id: integer().notNull(),
  group: group(),
  version: integer().notNull(),
  title: text().notNull(),
  body: text().notNull(),
  status: text().$type<TaskStatus>().notNull(),
  approved: boolean().notNull(),
  assignee: text(),
  project: text(),
  chore: text().$type<Task["chore"]>(),
  schedule: text(),
  outside: jsonb().$type<Task["outside"]>(),
  priority: integer().notNull(),
  createdBy: text("created_by").notNull(),
  createdAt: time("created_at").notNull(),
  deferredUntil: time("deferred_until"),
  run: uuid(),
  unread: integer().notNull(),
  hops: integer().notNull(),
  lastWordAt: time("last_word_at"),
  thread: jsonb().$type<Thread>(),
  card: text(),
});

export const pauses = schema.table("pauses", {
  group: group(),
  scope: text().notNull(),
  paused: boolean().notNull(),
  saidAt: time("said_at").notNull(),
});

export const jobs = schema.table("jobs", {
  id: serial(),
  group: group(),
  queue: text().notNull(),
  strand: text(),
  key: text(),
  priority: integer().notNull(),
  work: jsonb().$type<Work>().notNull(),
  createdAt: time("created_at").notNull().defaultNow(),
  dueAt: time("due_at").notNull(),
  holder: text(),
  attempt: integer().notNull().default(0),
  failures: integer().notNull().default(0),
  outages: integer().notNull().default(0),
  unsureSince: time("unsure_since"),
  lastError: text("last_error"),
  parked: boolean().notNull().default(false),
});
