import { Change, catchUpFor, reachableAt } from "@agent-os/core";
import { sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { NOW } from "../fragments.ts";
import type { Watch } from "../tick/watch.ts";
import { type Decided, transact } from "../transact.ts";
import { inOps, owing, readInbox, showInbox } from "./inbox.ts";

/** Everything that could not ping at night or in an absence becomes one post, once the orchestrator can be reached. */
export const catchUpWatch: Watch = {
  isDue: sql`exists (select from agent_os.calls where owed_at <= ${NOW})`,
  attend: (database) => transact(database, catchUp),
};

async function catchUp(session: Session): Promise<Decided<void>> {
  const inbox = await readInbox(session);
  const change = new Change({ actor: "plane", cause: "tick", at: inbox.now });
  const reachable = reachableAt(inbox.now, inbox);
  if (reachable > inbox.now)
    return { result: undefined, change, alongside: [owing(session, inbox, reachable)] };
  const due = catchUpFor(inbox);
  if (!due) return { result: undefined, change, alongside: [owing(session, inbox, null)] };

  const { post, writes } = showInbox(session, inbox, { ...due, conversation: inOps(inbox), isUnasked: true });
  if (due.endsAbsence) change.record("orchestrator.back");
  change.post({ named: "ops" }, { ...post, ping: due.ping });
  return { result: undefined, change, alongside: writes };
}
