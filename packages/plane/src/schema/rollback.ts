import type { PlanItem, Rollback, Selection } from "@agent-os/core";
import { integer, jsonb, text, uuid } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const rollbacks = schema.table("rollbacks", {
  id: uuid().notNull(),
  group: group(),
  actor: text().notNull(),
  saidAt: time("said_at").notNull(),
  askedIn: integer("asked_in"),
  state: text().$type<Rollback["state"]>().notNull(),
  selection: jsonb().$type<Selection>().notNull(),
  items: jsonb().$type<PlanItem[]>().notNull(),
  held: integer().array().notNull(),
  heldUntil: time("held_until").notNull(),
});
