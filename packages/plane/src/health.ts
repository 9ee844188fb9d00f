import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "./database.ts";

const Health = z.object({
  /** The commit of the company repo that is loaded. */
  head: z.string().nullable(),
  /** The id of the connected Slack workspace. */
  team: z.string().nullable(),
  /** Why the repo or the workspace cannot be reached, if one cannot. */
  trouble: z.string().nullable(),
});
export type Health = z.infer<typeof Health>;

export function readHealth(session: Session): Promise<Health> {
  const statement = sql`
    select head, workspace->>'team' as team,
      (select min(last_error) from agent_os.jobs where queue in ('repo', 'workspace') and not parked) as trouble
    from agent_os.company`;
  return queryRow(session, Health, statement);
}
