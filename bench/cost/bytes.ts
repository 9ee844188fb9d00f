import type pg from "pg";

export type Sizes = Map<string, number>;

/** Each table's bytes on disk, with its indexes and its large values, after the vacuum that would run by itself. */
export async function tableSizes(pool: pg.Pool): Promise<Sizes> {
  await pool.query("vacuum analyze");
  const { rows } = await pool.query(`
    select relname, pg_total_relation_size(oid)::float8 as bytes from pg_class
    where relnamespace = 'agent_os'::regnamespace and relkind = 'r'`);
  return new Map(rows.map(({ relname, bytes }) => [relname, bytes]));
}

/** Postgres keeps freed space for later rows. Rewriting the tables that pruning thins shows how much that is. */
export async function releaseFreedSpace(pool: pg.Pool): Promise<void> {
  const thinned = ["runs", "run_messages", "messages", "postings"];
  await pool.query(`vacuum full ${thinned.map((name) => `agent_os.${name}`).join(", ")}`);
}

/** Kilobytes that each of `tasks` added, by table. */
export function growth(from: Sizes, to: Sizes, tasks: number): Sizes {
  return new Map(
    [...to].map(([table, bytes]) => [table, Math.max(bytes - (from.get(table) ?? 0), 0) / tasks / 1000]),
  );
}

export function total(sizes: Sizes): number {
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}
