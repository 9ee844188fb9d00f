import type { Channel } from "./channel.ts";
import { APP } from "./directory.ts";
import type { StoredMessage } from "./stored-message.ts";

/** A message as Slack shows it to an app. Its metadata's payload is left out unless asked for. */
export function onTheWire(channel: Channel, message: StoredMessage, withMetadata = false): object {
  const { icon_emoji, icon_url, metadata, ...rest } = message;
  const replies = channel.timeline(message.ts);
  return {
    type: "message",
    ...rest,
    app_id: message.bot_id && APP.id,
    icons: (icon_emoji ?? icon_url) && { emoji: icon_emoji, image_48: icon_url },
    metadata: withMetadata ? metadata : metadata && { event_type: metadata.event_type },
    parent_user_id: message.thread_ts && channel.get(message.thread_ts)?.user,
    ...(replies.length > 0 && {
      thread_ts: message.ts,
      reply_count: replies.length,
      latest_reply: replies.at(-1),
    }),
  };
}
