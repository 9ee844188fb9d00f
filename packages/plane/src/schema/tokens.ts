import { text } from "drizzle-orm/pg-core";
import { group, schema, time } from "./columns.ts";

export const tokens = schema.table("tokens", {
  hash: text().notNull(),
  group: group(),
  name: text().notNull(),
  scopes: text().array().notNull(),
  agent: text(),
  issuedAt: time("issued_at").notNull().defaultNow(),
  expiresAt: time("expires_at"),
  revokedAt: time("revoked_at"),
});
