import type { Attachment, FileSource, Legibility } from "@agent-os/core";
import { integer, jsonb, text } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const attachments = schema.table("attachments", {
  id: integer().notNull(),
  group: group(),
  task: integer().notNull(),
  name: text().notNull(),
  mediaType: text("media_type").notNull(),
  bytes: integer().notNull(),
  path: text().notNull(),
  addedBy: text("added_by").notNull(),
  addedAt: time("added_at").notNull(),
  cause: text().notNull(),
  state: text().$type<Attachment["state"]>().notNull(),
  source: jsonb().$type<FileSource>(),
  legibility: jsonb().$type<Legibility>(),
  sharedAs: text("shared_as"),
});
