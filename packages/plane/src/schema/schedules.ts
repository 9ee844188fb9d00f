import { boolean, integer, jsonb, text, uuid } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const schedules = schema.table("schedules", {
  id: integer().generatedByDefaultAsIdentity(),
  group: group(),
  owner: text().notNull(),
  name: text().notNull(),
  declaredIn: text("declared_in"),
  timing: jsonb().notNull(),
  duty: jsonb().notNull(),
  version: integer().notNull(),
  paused: boolean().notNull(),
  lastWordAt: time("last_word_at"),
  firedThrough: time("fired_through").notNull(),
  nextAt: time("next_at"),
  openTasks: integer("open_tasks").array().notNull(),
  failures: integer().notNull(),
  lastError: text("last_error"),
  repairTask: integer("repair_task"),
});

export const scheduleDrafts = schema.table("schedule_drafts", {
  id: uuid().notNull(),
  group: group(),
  plan: jsonb().notNull(),
});
