import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import pg from "pg";
import type { Database } from "../database.ts";

export const WORKER_ROLE = "agent_os_worker";

// The Supabase CLI's own ledger, so that either tool can apply the next migration.
const LEDGER = `
  create schema if not exists supabase_migrations;
  create table if not exists supabase_migrations.schema_migrations (
    version text primary key, statements text[], name text);`;

/** Applies the folder's new migrations, all or none. */
export async function migrate({ pool }: Database, folder: string): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("begin");
    await applyMigrations(client, folder);
    await client.query("commit");
  } finally {
    client.release(true);
  }
}

export async function listMigrations(
  folder: string,
): Promise<{ version: string; name: string; path: string }[]> {
  return (await readdir(folder)).sort().flatMap((file) => {
    const [, version, name = ""] = /^(\d+)_(.+)\.sql$/.exec(file) ?? [];
    return version ? [{ version, name, path: join(folder, file) }] : [];
  });
}

/** Within the client's transaction. `only` names the versions to consider. */
export async function applyMigrations(client: pg.PoolClient, folder: string, only?: string[]): Promise<void> {
  await client.query(`${LEDGER} lock supabase_migrations.schema_migrations`);
  const { rows } = await client.query("select version from supabase_migrations.schema_migrations");
  const applied = new Set(rows.map(({ version }) => version));
  for (const { version, name, path } of await listMigrations(folder)) {
    if (applied.has(version) || (only && !only.includes(version))) continue;
    await client.query(await readFile(path, "utf8"));
    const entry = "insert into supabase_migrations.schema_migrations (version, name) values ($1, $2)";
    await client.query(entry, [version, name]);
  }
}

/**
 * Makes a login with the Workers' rights and no others. Each database has its own,
 * so that two companies on one server do not reset each other's password.
 */
export async function createWorkerLogin({ pool }: Database, password: string): Promise<string> {
  const { rows } = await pool.query(`
    select name, exists (select from pg_roles where rolname = name) as exists
    from concat('${WORKER_ROLE}_', left(md5(current_database()), 8)) as name`);
  const [{ name, exists }] = rows;
  const secret = `login password ${pg.escapeLiteral(password)}`;
  await pool.query(
    exists ? `alter role ${name} ${secret}` : `create role ${name} ${secret} in role ${WORKER_ROLE}`,
  );
  return name;
}
