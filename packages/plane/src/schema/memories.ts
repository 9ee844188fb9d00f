import type { Memory } from "@agent-os/core";
import { integer, text } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const memories = schema.table("memories", {
  id: integer().notNull(),
  group: group(),
  kind: text().$type<Memory["kind"]>().notNull(),
  text: text().notNull(),
  owner: text(),
  project: text(),
  author: text(),
  at: time("at").notNull(),
  thread: text(),
  ref: text(),
  source: text(),
  task: integer(),
  fingerprint: text().notNull(),
  state: text().$type<Memory["state"]>().notNull(),
  supersededBy: integer("superseded_by"),
});
