import type { Hit } from "@agent-os/core";
import { bigint, integer, smallint, text } from "drizzle-orm/pg-core";
import { group, schema, serial, time } from "./columns.ts";

// `embeddings` is left out, since it exists only where the server has pgvector.

export const shelves = schema.table("shelves", {
  id: integer().generatedAlwaysAsIdentity(),
  group: group(),
  kind: text().$type<Hit["kind"]>().notNull(),
  project: text(),
  owner: text(),
  packedThrough: bigint("packed_through", { mode: "number" }).notNull().default(0),
});

export const passages = schema.table("passages", {
  id: serial(),
  group: group(),
  shelf: integer().notNull(),
  source: text().notNull(),
  name: text().notNull(),
  ref: text(),
  task: integer(),
  thread: bigint({ mode: "bigint" }),
  author: text(),
  at: time("at"),
  text: text().notNull(),
  terms: text().notNull(),
  length: integer().notNull(),
  ordinal: integer().notNull(),
  totalLength: bigint("total_length", { mode: "number" }).notNull(),
  embeddedBy: text("embedded_by").notNull().default(""),
});

export const postings = schema.table("postings", {
  passage: bigint({ mode: "number" }).notNull(),
  shelf: integer().notNull(),
  ordinal: integer().notNull(),
  frequency: smallint().notNull(),
  length: smallint().notNull(),
  term: text().notNull(),
});

export const postingPacks = schema.table("posting_packs", {
  shelf: integer().notNull(),
  term: text().notNull(),
  through: bigint({ mode: "number" }).notNull(),
  passages: bigint({ mode: "number" }).array().notNull(),
  figures: bigint({ mode: "bigint" }).array().notNull(),
});
