import type { Exchange } from "../commands/response.ts";
import { channelName } from "../commands/situation.ts";
import { replyDestination, threadAt } from "../message.ts";
import type { Destination } from "../post.ts";
import type { Ruling } from "./ruling.ts";

/**
 * Has a ruling of the orchestrator's committed, mirrored and announced, once. Any topic may call it.
 * The event's `key` is also on the commit and on its `repo.committed` event.
 */
export function requestRuling(exchange: Exchange, ruling: Ruling): void {
  const { message, situation, change } = exchange;
  const key = crypto.randomUUID();
  const path = "path" in ruling ? ruling.path : null;
  change.record("decision.requested", {
    data: { key, ruling: ruling.type, path },
    text: "draft" in ruling ? { title: ruling.draft.title } : { body: ruling.reason || ruling.path },
  });
  const thread = situation.task?.thread ?? threadAt(message.place);
  change.enqueue({ kind: "decide", key, ruling, actor: message.actor, thread, replyTo: replyTo(exchange) });
}

/** Null where the announcement in #ops is answer enough. */
function replyTo({ message: { place }, situation: { task, workspace } }: Exchange): Destination | null {
  if (task) return { task: task.id };
  if (!place || (workspace && !place.threadTs && channelName(workspace, place.channel) === "ops"))
    return null;
  return replyDestination(place);
}
