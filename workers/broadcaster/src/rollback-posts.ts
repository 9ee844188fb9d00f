import { markPosts, originOfThread, type SlackClient } from "@agent-os/chat/slack/outbound";
import { explainPost, Postponed, WHY_WHAT, type WorkOf } from "@agent-os/core";
import { isStillPosting, postForJob, readCausesOf, readChatState } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";

const WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;

/** Marks the posts that a rollback took back. Slack's own history says which they are, so posting records nothing. */
export async function markThread(
  { database, lease }: Job,
  slack: SlackClient,
  work: WorkOf<"mark">,
): Promise<void> {
  if (await isStillPosting(database.session, work)) {
    // The post may be held for days, so the looks grow rarer.
    throw new Postponed("A post is on its way.", Math.min(WAIT_MS + lease.ageMs / 10, LONGEST_WAIT_MS));
  }
  const { task, workspace } = await readChatState(database.session, work.task);
  if (task?.thread && task.thread.team === workspace?.team)
    await markPosts(slack, task.thread, work.moments, work.isVoid);
}

/** Answers `why` in a thread that no task owns. */
export async function explainThread(
  job: Job,
  slack: SlackClient,
  { thread }: WorkOf<"explain">,
): Promise<void> {
  const { session } = job.database;
  const origin = await originOfThread(slack, thread);
  const markdown = origin
    ? explainPost(await readCausesOf(session, origin), await readChatState(session, null))
    : WHY_WHAT;
  await postForJob(job, { to: thread, markdown, finishes: true });
}
