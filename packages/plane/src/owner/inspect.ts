import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow } from "../database.ts";
import { list, NOW } from "../fragments.ts";

// What `agent-os deploy` and `agent-os doctor` read.

const Limits = z.object({ connections: z.int(), bytes: z.number(), hasLedger: z.boolean() });

export interface Server {
  /** How many ordinary roles may open. */
  connections: number;
  bytes: number;
  /** The versions of its migrations. */
  applied: string[];
}

/** Works on a database that has never been migrated. */
export async function readServer({ session }: Database): Promise<Server> {
  const { hasLedger, ...limits } = await queryRow(
    session,
    Limits,
    sql`select pg_database_size(current_database())::float8 as bytes,
      current_setting('max_connections')::integer - current_setting('superuser_reserved_connections')::integer as connections,
      to_regclass('supabase_migrations.schema_migrations') is not null as "hasLedger"`,
  );
  if (!hasLedger) return { ...limits, applied: [] };
  const statement = sql`select ${list(sql`select version from supabase_migrations.schema_migrations`)} as applied`;
  return { ...limits, ...(await queryRow(session, z.object({ applied: z.array(z.string()) }), statement)) };
}

const Vitals = z.object({
  release: z.string().nullable(),
  tickedSecondsAgo: z.int(),
  models: z.array(z.string()),
  troubledJobs: z.int(),
  trouble: z.string().nullable(),
});

export function readVitals({ session }: Database): Promise<z.infer<typeof Vitals>> {
  const statement = sql`
    select release, extract(epoch from ${NOW} - ticked_at)::integer as "tickedSecondsAgo",
      ${list(sql`select distinct model from agent_os.agents order by model`)} as models, troubles.*
    from agent_os.company,
      (select count(last_error)::integer as "troubledJobs", min(last_error) as trouble from agent_os.jobs) troubles`;
  return queryRow(session, Vitals, statement);
}

const Openings = z.object({ tables: z.array(z.string()), grantees: z.array(z.string()) });

/** Every table and view, and those of the Data API's roles that may enter the schema. */
export function readOpenings({ session }: Database): Promise<z.infer<typeof Openings>> {
  const tables = sql`select table_name from information_schema.tables where table_schema = 'agent_os' order by 1`;
  const grantees = sql`
    select rolname from pg_roles, pg_namespace
    where rolname in ('anon', 'authenticated') and nspname = 'agent_os'
      and has_schema_privilege(pg_roles.oid, pg_namespace.oid, 'usage')`;
  return queryRow(session, Openings, sql`select ${list(tables)} as tables, ${list(grantees)} as grantees`);
}

const Arrival = z.object({
  isLoaded: z.boolean(),
  unfinished: z.array(z.object({ error: z.string().nullable(), parked: z.boolean() })),
});

/** How far the work that `announceRelease` asked for has got. A job that waits its turn has the error of the one ahead. */
export function readArrival({ session }: Database, release: string): Promise<z.infer<typeof Arrival>> {
  const unfinished = sql`
    select json_build_object('parked', parked, 'error', coalesce(last_error, (
      select ahead.last_error from agent_os.jobs ahead
      where ahead.strand = jobs.strand and not ahead.parked order by ahead.id limit 1)))
    from agent_os.jobs
    where work->>'kind' in ('sync', 'connect') or work->'origin'->>'cause' = ${`release:${release}`}`;
  const statement = sql`
    select head is not null and workspace is not null as "isLoaded", ${list(unfinished)} as unfinished
    from agent_os.company`;
  return queryRow(session, Arrival, statement);
}
