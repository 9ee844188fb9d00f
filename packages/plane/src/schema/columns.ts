import { bigint, pgSchema, text, timestamp } from "drizzle-orm/pg-core";

export const schema = pgSchema("agent_os");
export const time = (name: string) => timestamp(name, { withTimezone: true });
export const serial = () => bigint({ mode: "number" }).generatedAlwaysAsIdentity();
export const group = () => text("group_id").notNull().default("main");
