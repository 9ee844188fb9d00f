import type { Rule } from "@agent-os/core";
import { jsonb, text, uuid } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const ruleDrafts = schema.table("rule_drafts", {
  id: uuid().notNull(),
  group: group(),
  words: text().notNull(),
  rule: jsonb().$type<Rule>().notNull(),
  conversation: text().notNull(),
  saidAt: time("said_at").notNull(),
});
