import type { Action } from "@agent-os/core";
import { boolean, integer, jsonb, text, uuid } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const actions = schema.table("actions", {
  id: uuid().notNull(),
  group: group(),
  task: integer().notNull(),
  run: uuid(),
  agent: text().notNull(),
  class: text().notNull(),
  request: jsonb().$type<Action["request"]>().notNull(),
  level: text().$type<Action["level"]>().notNull(),
  state: text().$type<Action["state"]>().notNull(),
  reason: text().notNull(),
  requestedAt: time("requested_at").notNull(),
  card: text(),
  shownAt: time("shown_at"),
  begunAt: time("begun_at"),
  dueAt: time("due_at"),
  grantedBy: text("granted_by"),
  edited: boolean().notNull(),
  undo: jsonb(),
});
