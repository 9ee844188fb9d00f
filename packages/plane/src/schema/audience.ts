import type { Exposure } from "@agent-os/core";
import { boolean, text } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const exposedChannels = schema.table("exposed_channels", {
  group: group(),
  channel: text().notNull(),
  name: text().notNull(),
  exposure: text().$type<Exposure>().notNull(),
  allowed: boolean().notNull().default(false),
  saidAt: time("said_at"),
});
