import { Change, hello } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow } from "./database.ts";
import { NOW } from "./fragments.ts";
import { setupWatch } from "./setup/offer.ts";
import { transact } from "./transact.ts";

const Deployed = z.object({ now: z.coerce.date(), release: z.string().nullable() });

/**
 * Loads the company and connects to Slack without waiting for a tick, since a new cron can take 15 minutes to begin.
 * Each release says hello once. Called again when that is done, it begins the first conversation.
 */
export async function announceRelease(database: Database, release: string): Promise<{ isNew: boolean }> {
  const announced = await sayHello(database, release);
  const isDue = sql`select (${setupWatch.isDue}) as due from agent_os.company`;
  const { due } = await queryRow(database.session, z.object({ due: z.boolean() }), isDue);
  if (due) await setupWatch.attend(database);
  return announced;
}

function sayHello(database: Database, release: string): Promise<{ isNew: boolean }> {
  return transact(database, async (session) => {
    const before = await queryRow(
      session,
      Deployed,
      sql`select ${NOW} as now, release from agent_os.company`,
    );
    const change = new Change({ actor: "plane", cause: `release:${release}`, at: before.now });
    change.enqueue({ kind: "sync" });
    change.enqueue({ kind: "connect" });
    const isNew = before.release !== release;
    if (isNew) {
      change.record("release.deployed", { data: { release } });
      change.post({ named: "ops" }, hello(release, before.release === null));
    }
    const recording = sql`
      update agent_os.company set release = ${release} where release is not distinct from ${before.release} returning 1`;
    return { result: { isNew }, change, alongside: [{ statement: recording, orRefuse: "stale task" }] };
  });
}
