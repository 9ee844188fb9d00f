import { discoverWorkspace, fetchMessagesSince, type SlackClient } from "@agent-os/chat/slack/outbound";
import { readSweepState, receive, recordSweep, recordWorkspace } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";

/** A message can be in Slack's history a little before or after the time it carries. Repeats are harmless. */
const OVERLAP_MS = 5_000;
/** A finished task's thread is still checked for this long. An open task's always is. */
const RECENT_THREADS_MS = 14 * 24 * 3_600_000;

export async function connectWorkspace({ database, lease }: Job, slack: SlackClient): Promise<void> {
  await recordWorkspace(database, lease, await discoverWorkspace(slack));
}

/** Receives whatever the orchestrator typed that Slack never delivered. */
export async function sweep(job: Job, slack: SlackClient, orchestrators: string[]): Promise<void> {
  const { database } = job;
  // The app may have been invited to a channel, or moved to another workspace, in the meantime.
  await connectWorkspace(job, slack);
  const startedAt = Date.now();
  const { workspace, sweptAgoMs, oldestThread } = await readSweepState(database.session);
  if (!workspace) return;
  const sinceMs = startedAt - sweptAgoMs - OVERLAP_MS;
  const threadsSinceMs = Math.min(
    sinceMs - RECENT_THREADS_MS,
    Number(oldestThread ?? Infinity) * 1000 - OVERLAP_MS,
  );
  for (const message of await fetchMessagesSince(slack, {
    workspace,
    orchestrators,
    sinceMs,
    threadsSinceMs,
  })) {
    await receive(database, message);
  }
  await recordSweep(database.session, Date.now() - startedAt);
}
