import type { Message } from "@agent-os/core";

/** Where "that" is understood: a thread, the top of a channel, or one caller of the API. */
export function conversationOf({ place, actor, task }: Message): string {
  return place ? `${place.channel}:${place.threadTs ?? ""}` : `${actor}:${task ?? ""}`;
}
