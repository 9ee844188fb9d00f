import type {
  DecisionStatus,
  Effects,
  EventText,
  RunCaps,
  TaskCommand,
  TaskStatus,
  Thread,
  Work,
  Workspace,
} from "@agent-os/core";
import { bigint, boolean, integer, json, jsonb, pgSchema, text, timestamp, uuid } from "drizzle-orm/pg-core";

// Keys, indexes, defaults and comments are in supabase/migrations. A test keeps these columns in step with it.
const schema = pgSchema("agent_os");
const time = (name: string) => timestamp(name, { withTimezone: true });
const serial = () => bigint({ mode: "number" }).generatedAlwaysAsIdentity();
const group = () => text("group_id").notNull().default("main");

export const company = schema.table("company", {
  group: group(),
  name: text().notNull(),
  timeZone: text("time_zone").notNull(),
  head: text(),
  workspace: jsonb().$type<Workspace>(),
  tickedAt: time("ticked_at").notNull(),
  sweptAt: time("swept_at").notNull(),
  catchingUp: boolean("catching_up").notNull(),
  firehoseCursor: text("firehose_cursor"),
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

export const events = schema.table("events", {
  id: serial(),
  group: group(),
  xid: text(),
  version: integer().notNull(),
  at: time("at").notNull(),
  type: text().notNull(),
  actor: text().notNull(),
  cause: text().notNull(),
  run: uuid(),
  task: integer(),
  before: jsonb(),
  after: jsonb(),
  data: jsonb(),
  textId: uuid("text_id"),
});

export const eventTexts = schema.table("event_texts", {
  id: uuid().notNull(),
  group: group(),
  text: jsonb().$type<EventText>().notNull(),
  retracted: boolean().notNull().default(false),
});

export const messages = schema.table("messages", {
  key: text().notNull(),
  group: group(),
  ref: text().notNull(),
  saidAt: time("said_at").notNull(),
  reply: text().notNull(),
  effects: jsonb().$type<Effects>().notNull(),
});

export const previews = schema.table("previews", {
  id: uuid().notNull(),
  group: group(),
  actor: text().notNull(),
  task: integer().notNull(),
  commands: jsonb().$type<TaskCommand[]>().notNull(),
  wordAt: time("word_at").notNull(),
});

export const runs = schema.table("runs", {
  id: uuid().notNull(),
  group: group(),
  task: integer().notNull(),
  agent: text().notNull(),
  model: text().notNull(),
  startedAt: time("started_at").notNull(),
  prompt: json().notNull(),
  meter: jsonb().notNull(),
  ended: boolean().notNull(),
});

export const runMessages = schema.table("run_messages", {
  run: uuid().notNull(),
  group: group(),
  position: integer().notNull(),
  message: json().notNull(),
});

export const files = schema.table("files", {
  group: group(),
  path: text().notNull(),
  sha: text().notNull(),
  text: text(),
});

export const agents = schema.table("agents", {
  group: group(),
  id: text().notNull(),
  position: integer().notNull(),
  name: text().notNull(),
  role: text().notNull(),
  description: text().notNull(),
  icon: text(),
  model: text().notNull(),
  reportsTo: text("reports_to"),
  tools: jsonb().$type<string[]>(),
  caps: jsonb().$type<RunCaps>().notNull(),
});

export const decisions = schema.table("decisions", {
  group: group(),
  path: text().notNull(),
  title: text().notNull(),
  status: text().$type<DecisionStatus>().notNull(),
  date: text(),
  body: text().notNull(),
});
