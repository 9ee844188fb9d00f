import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { list } from "../fragments.ts";

const TextTable = z.object({
  name: z.string(),
  /** Those of text or JSON, but for any that a check holds to a list of values. */
  columns: z.array(z.string()),
  /** Columns that tell its rows apart, and so cannot all be given the same mark. */
  keys: z.array(z.string()),
  hasTask: z.boolean(),
});
export type TextTable = z.infer<typeof TextTable>;

/** Triggers rebuild these from their sources, and embeddings go with their passages. */
const DERIVED = ["passages", "postings", "posting_packs", "shelves"];

const TABLES = sql`
  select json_build_object('name', relname, 'columns', json_agg(attname order by attnum),
    'keys', array(select attname from pg_index join pg_attribute on attrelid = indrelid
      where indrelid = tables.oid and indisunique
        and (attnum = any (indkey) or pg_get_expr(indexprs, indrelid) ~ ('\\m' || attname || '\\M'))),
    'hasTask', exists (select from pg_attribute where attrelid = tables.oid and attname = 'task' and atttypid = 'integer'::regtype))
  from pg_class tables
  join pg_attribute on attrelid = tables.oid and attnum > 0 and not attisdropped and attgenerated = ''
  join pg_type declared on declared.oid = atttypid
  join pg_type held on held.oid = case when declared.typcategory = 'A' then declared.typelem else declared.oid end
  where relnamespace = 'agent_os'::regnamespace and relkind = 'r' and relname not in ${DERIVED}
    and (held.typcategory = 'S' or held.typname in ('json', 'jsonb'))
    and not exists (select from pg_constraint where conrelid = tables.oid and contype = 'c' and conkey = array[attnum]
      and pg_get_constraintdef(oid) like '%= ANY%')
  group by tables.oid, relname order by relname`;

/** From Postgres's own catalog, so that a table which is added later is covered without being listed. */
export async function readTextTables(session: Session): Promise<TextTable[]> {
  return (
    await queryRow(session, z.object({ tables: z.array(TextTable) }), sql`select ${list(TABLES)} as tables`)
  ).tables;
}
