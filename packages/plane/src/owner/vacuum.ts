import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow } from "../database.ts";

const Churned = z.object({ names: z.array(z.string()) });

/** Frees dead rows' room and renews the statistics, in tables that have changed much. A server's autovacuum does this by itself. */
export async function vacuumChurnedTables({ session }: Database): Promise<void> {
  const { names } = await queryRow(
    session,
    Churned,
    sql`select array(
      select relname::text from pg_stat_user_tables
      where schemaname = 'agent_os' and greatest(n_dead_tup, n_mod_since_analyze) > 1000 + n_live_tup / 5) as names`,
  );
  for (const name of names) await session.execute(sql`vacuum analyze agent_os.${sql.identifier(name)}`);
}
