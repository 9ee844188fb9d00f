import { PostOrigin, type Thread } from "@agent-os/core";
import type { KnownBlock, WebClient } from "@slack/web-api";
import { rethrowAsSetback, slackErrorCode } from "./client.ts";
import { readHistory, type Stored, skipIfGone } from "./history.ts";

const MARK: KnownBlock = {
  type: "context",
  block_id: "rolled_back",
  elements: [{ type: "plain_text", text: "⏪ Rolled back. Agents no longer see this.", emoji: true }],
};

/** Puts a mark above the thread's posts that were made at these moments, or takes it off. */
export async function markPosts(
  client: WebClient,
  thread: Thread,
  moments: number[],
  isVoid: boolean,
): Promise<void> {
  const wanted = new Set<number | undefined>(moments);
  for (const message of await readHistory(client, thread, 0).catch(skipIfGone)) {
    const { ts, text, blocks } = message;
    const unmarked = blocks.filter(({ block_id }) => block_id !== MARK.block_id);
    const isMarked = unmarked.length < blocks.length;
    if (!wanted.has(originIn(message)?.at) || isMarked === isVoid) continue;
    const update = { channel: thread.channel, ts, text, blocks: isVoid ? [MARK, ...unmarked] : unmarked };
    await client.chat.update(update).catch((error) => {
      if (slackErrorCode(error) !== "message_not_found") rethrowAsSetback(error);
    });
  }
}

/** Where the message that began a thread came from, if it is ours. */
export async function originOfThread(client: WebClient, thread: Thread): Promise<PostOrigin | undefined> {
  const root = (await readHistory(client, thread, 0).catch(skipIfGone)).find(({ ts }) => ts === thread.ts);
  return root && originIn(root);
}

function originIn({ metadata }: Stored): PostOrigin | undefined {
  return PostOrigin.safeParse(metadata?.event_payload).data;
}
