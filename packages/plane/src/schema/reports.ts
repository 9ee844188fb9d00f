import type { OkrStatus } from "@agent-os/core";
import { doublePrecision, integer, jsonb, text } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const reports = schema.table("reports", {
  group: group(),
  name: text().notNull(),
  since: time("since").notNull(),
  until: time("until").notNull(),
  snapshot: text().notNull(),
  openCalls: jsonb("open_calls").$type<string[]>().notNull(),
  gist: text(),
});

export const okrs = schema.table("okrs", {
  group: group(),
  id: text().notNull(),
  position: integer().notNull(),
  objective: text(),
  title: text().notNull(),
  owner: text(),
  start: doublePrecision().notNull(),
  current: doublePrecision().notNull(),
  target: doublePrecision().notNull(),
  unit: text().notNull(),
  status: text().$type<OkrStatus>().notNull(),
  currentEditedAt: time("current_edited_at").notNull(),
  statusEditedAt: time("status_edited_at").notNull(),
});
