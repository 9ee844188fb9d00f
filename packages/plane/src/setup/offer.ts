import { NEW_SETUP, STARTER_MARK, setupOffer } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { isRefused } from "../commit.ts";
import { rethrowCause, type Session } from "../database.ts";
import type { Watch } from "../tick/watch.ts";
import { changeTask } from "../transact.ts";

/** A company that still describes itself in the starter's words is asked about itself, once. */
export const setupWatch: Watch = {
  isDue: sql`not was_setup_offered and workspace is not null and exists (select from agent_os.files
    where group_id = company.group_id and path = 'knowledge/business.md' and strpos(text, ${STARTER_MARK}) > 0)`,
  attend: (database) =>
    changeTask(database, null, { actor: "plane", cause: "tick" }, (change) => {
      change.post({ named: "ops" }, setupOffer());
      const statement = sql`
        update agent_os.company set setup = ${JSON.stringify(NEW_SETUP)}, was_setup_offered = true
        where not was_setup_offered returning group_id`;
      return [{ statement, orRefuse: "duplicate" }];
    }).catch((error) => {
      if (!isRefused(error, "duplicate")) throw error;
    }),
};

/** Only the offer's own thread answers it, so an offer that is ignored takes no other words for answers. */
export async function recordSetupThread(
  session: Session,
  { channel, ts }: { channel: string; ts: string },
): Promise<void> {
  const statement = sql`
    update agent_os.company set setup = setup || ${JSON.stringify({ conversation: `${channel}:${ts}` })}::jsonb
    where setup->'conversation' = 'null'`;
  await session.execute(statement).catch(rethrowCause);
}
