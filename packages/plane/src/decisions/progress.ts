import { type Destination, notice } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow, type Session } from "../database.ts";
import { finishing, keeping, type Lease } from "../jobs/lease.ts";
import { changeTask } from "../transact.ts";

/** Posts under a job's lease. With `finishes`, the job ends in the same commit, so that no retry posts again. */
export function postForJob(
  { database, lease }: { database: Database; lease: Lease },
  { to, markdown, finishes }: { to: Destination; markdown: string; finishes: boolean },
): Promise<void> {
  return changeTask(database, null, { actor: "plane", cause: `job:${lease.id}` }, (change, _, session) => {
    change.post(to, notice(markdown));
    return [(finishes ? finishing : keeping)(session, lease)];
  });
}

/** Why the job's previous attempt did not finish. */
export async function lastSetback(session: Session, lease: Lease): Promise<string | null> {
  const statement = sql`select (select last_error from agent_os.jobs where id = ${lease.id}) as reason`;
  return (await queryRow(session, z.object({ reason: z.string().nullable() }), statement)).reason;
}
