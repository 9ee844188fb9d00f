import type { Effects, EventText, TaskCommand } from "@agent-os/core";
import { boolean, integer, jsonb, text, uuid } from "drizzle-orm/pg-core";
import { group, schema, serial, time } from "./columns.ts";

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
  receivedAt: time("received_at").notNull().defaultNow(),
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
