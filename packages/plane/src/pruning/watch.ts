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
