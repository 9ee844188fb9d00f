import { sql } from "drizzle-orm";
import type { Database } from "../database.ts";

export async function advanceClock({ session }: Database, milliseconds: number): Promise<void> {
  await session.execute(
    sql`update agent_os.clock set ahead_by = ahead_by + ${milliseconds} * interval '1 millisecond'`,
  );
}
