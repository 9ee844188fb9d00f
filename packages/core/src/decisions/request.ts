import type { Change } from "../change.ts";
import type { Exchange } from "../commands/response.ts";
import { channelName } from "../commands/situation.ts";
import { replyDestination, threadAt } from "../message.ts";
import type { Destination } from "../post.ts";
import type { Thread } from "../workspace.ts";
import type { Ruling } from "./ruling.ts";

/**
 * Has a ruling of the orchestrator's committed, mirrored and announced, once. Any topic may call it.
 * The event's `key` is also on the commit and on its `repo.committed` event.
 */
export function requestRuling(exchange: Exchange, ruling: Ruling): void {
  const { message, situation, change } = exchange;
  enqueueRuling(change, ruling, situation.task?.thread ?? threadAt(message.place), replyTo(exchange));
}

export function enqueueRuling(
  change: Change,
  ruling: Ruling,
  thread: Thread | null,
  replyTo: Destination | null,
): void {
  const key = crypto.randomUUID();
  const path = "path" in ruling ? ruling.path : null;
  change.record("decision.requested", {
    data: { key, ruling: ruling.type, path, thread },
    text: "draft" in ruling ? { title: ruling.draft.title } : { body: ruling.reason || ruling.path },
  });
  change.enqueue({ kind: "decide", key, ruling, actor: change.origin.actor, thread, replyTo });
}

/** Null where the announcement in #ops is answer enough. */
function replyTo({ message: { place }, situation: { task, workspace } }: Exchange): Destination | null {
  if (task) return { task: task.id };
  if (!place || (workspace && !place.threadTs && channelName(workspace, place.channel) === "ops"))
    return null;
  return replyDestination(place);
}
