import { Change, type Work } from "@agent-os/core";
import type { Database } from "./database.ts";
import { transact } from "./transact.ts";

/** Enqueues work that changes no task and logs no event. */
export function requestWork(database: Database, ...works: Work[]): Promise<void> {
  // With no event to stamp, the time goes unused.
  const change = new Change({ actor: "plane", cause: "request", at: new Date() });
  for (const work of works) change.enqueue(work);
  return transact(database, async () => ({ result: undefined, change }));
}
