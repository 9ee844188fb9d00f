import pg from "pg";
import { z } from "zod";

// Tables, columns and sequences come from the catalog, so a backup covers whatever a migration adds.

export type Client = pg.PoolClient;

export interface Table {
  name: string;
  columns: { name: string; type: string }[];
  /** Some of its values are too long for a page. */
  hasLongValues: boolean;
}

export const Sequences = z.record(z.string(), z.int().min(0));
export type Sequences = z.infer<typeof Sequences>;

export function qualified(name: string): string {
  return `agent_os.${pg.escapeIdentifier(name)}`;
}

export async function column<Value>(client: Client, text: string, values: unknown[] = []): Promise<Value[]> {
  return (await client.query<[Value]>({ text, values, rowMode: "array" })).rows.map(([value]) => value);
}

/** Values travel as text, which must mean the same on every server. No time limit suits every company. */
export async function begin(client: Client, mode = ""): Promise<void> {
  await client.query(`begin ${mode};
    set local datestyle = 'ISO, YMD'; set local intervalstyle = 'iso_8601'; set local timezone = 'UTC';
    set local extra_float_digits = 3; set local row_security = off;
    set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0`);
}

export function readTables(client: Client): Promise<Table[]> {
  return column(
    client,
    `select json_build_object('name', relname,
      'hasLongValues', coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0) > 0,
      'columns', array(
        select json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) from pg_attribute
        where attrelid = pg_class.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum))
    from pg_class where relnamespace = to_regnamespace('agent_os') and relkind = 'r' order by relname`,
  );
}

export async function readSequences(client: Client): Promise<Sequences> {
  const [sequences] = await column(
    client,
    `select coalesce(json_object_agg(sequencename, coalesce(last_value, 0)), '{}')
    from pg_sequences where schemaname = 'agent_os'`,
  );
  return Sequences.parse(sequences);
}

/** The ledger is the whole project's. The Supabase CLI records what it ran, which tells another app's from ours. */
export const OUR_MIGRATIONS = `supabase_migrations.schema_migrations
  where statements is null or statements::text like '%agent_os%'`;
