import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "./database.ts";

const Health = z.object({
  /** The commit of the company repo that is loaded. */
  head: z.string().nullable(),
  /** The id of the connected Slack workspace. */
  team: z.string().nullable(),
});
export type Health = z.infer<typeof Health>;

export function readHealth(session: Session): Promise<Health> {
  return queryRow(session, Health, sql`select head, workspace->>'team' as team from agent_os.company`);
}
