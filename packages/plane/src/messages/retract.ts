import { type SQL, sql } from "drizzle-orm";
import type { Write } from "../commit.ts";

/** Words that the orchestrator took back are no longer an order, so no agent is shown them. Files outlast an edit. */
export function retracting(task: number | SQL, messageKey: string): Write {
  const said = sql`
    select text_id from agent_os.events where task = ${task} and cause = ${messageKey} and actor like 'orchestrator:%'
      and type <> 'task.attached'`;
  return { statement: sql`update agent_os.event_texts set retracted = true where id in (${said})` };
}
