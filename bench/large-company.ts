import { seedWeek } from "./digest.ts";
import type { Product } from "./product.ts";
import { seedHistory } from "./recall-seed.ts";

export const LARGE = { agents: 500 };

/** Two years of searchable history, and then a week of 10,000 tasks: 1,000,000 events in all. */
export async function seedLargeCompany({ stack }: Product): Promise<void> {
  const { pool } = stack.owner;
  await seedHistory(pool, 0.9);
  await seedWeek(pool, 0, LARGE.agents);
  // The firehose would otherwise post all that was seeded.
  await pool.query(`update agent_os.company set firehose_cursor = pg_current_xact_id() || '-0'`);
  await pool.query("analyze");
  // Otherwise the first timings would share the disk with the seed's writes.
  await pool.query("checkpoint");
}
