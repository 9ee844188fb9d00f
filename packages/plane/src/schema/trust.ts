import type { Rule } from "@agent-os/core";
import { jsonb, text, uuid } from "drizzle-orm/pg-core";
import { group, schema } from "./columns.ts";

export const ruleDrafts = schema.table("rule_drafts", {
  id: uuid().notNull(),
  group: group(),
  words: text().notNull(),
  rule: jsonb().$type<Rule>().notNull(),
});
