import { sql } from "drizzle-orm";
import { rethrowCause } from "../database.ts";
import type { Watch } from "../tick/watch.ts";

/** One batch a tick. The policy is the database's `prunable`, where no Worker can widen it. */
export const pruningWatch: Watch = {
  isDue: sql`select due <> ('{}'::uuid[], '{}'::text[], '{}'::text[], '{}'::uuid[]) from agent_os.prunable(1) due`,
  async attend({ session }) {
    await session.execute(sql`select agent_os.prune()`).catch(rethrowCause);
  },
};

/** Packs 500 passages' postings a tick. They are most of what a task would otherwise keep. */
export const packingWatch: Watch = {
  isDue: sql`agent_os.shelf_to_pack() is not null`,
  async attend({ session }) {
    await session.execute(sql`select agent_os.pack_postings()`).catch(rethrowCause);
  },
};
