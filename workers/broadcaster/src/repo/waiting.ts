import { type Destination, literal, Outage } from "@agent-os/core";
import { lastSetback, postForJob } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";
import { Obstructed } from "./github.ts";

/** Tells the orchestrator why a commit is waiting: at once if they can fix it, and otherwise once it is no blip. */
export async function waitingVisibly<Result>(
  job: Job,
  to: Destination,
  commit: () => Promise<Result>,
): Promise<Result> {
  try {
    return await commit();
  } catch (error) {
    if (!(error instanceof Outage)) throw error;
    const { database, lease } = job;
    const isNews =
      error instanceof Obstructed
        ? (await lastSetback(database.session, lease)) !== error.message
        : lease.outages === (error.retryAfterMs === undefined ? 1 : 0);
    const markdown = `⏳ This change to the company repo is waiting. ${literal(error.message)} I will keep trying.`;
    if (isNews) await postForJob(job, { to, markdown, finishes: false });
    throw error;
  }
}
