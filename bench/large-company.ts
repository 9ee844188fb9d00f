import { seedWeek } from "./digest.ts";
import { type Product, skipFirehose } from "./product.ts";
import { seedHistory } from "./recall-seed.ts";

export const LARGE = { agents: 500 };

/** Two years of searchable history, and then a week of 10,000 tasks: 1,000,000 events in all. */
export async function seedLargeCompany(product: Product): Promise<void> {
  const { pool } = product.stack.owner;
  await product.settled();
  await seedHistory(pool, 0.9);
  await seedWeek(pool, 0, LARGE.agents);
  await skipFirehose(product);
  await pool.query("analyze");
  // Otherwise the first timings would share the disk with the seed's writes.
  await pool.query("checkpoint");
}
