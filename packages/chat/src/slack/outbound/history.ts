import type { KnownBlock, WebClient } from "@slack/web-api";
import { z } from "zod";
import { SlackMessage } from "../to-message.ts";
import { rethrowAsSetback, slackErrorCode } from "./client.ts";

const Stored = SlackMessage.extend({
  blocks: z.array(z.custom<KnownBlock>()).default([]),
  latest_reply: z.string().optional(),
  metadata: z.object({ event_payload: z.record(z.string(), z.unknown()).optional() }).optional(),
});
export type Stored = z.infer<typeof Stored>;

const Page = z.object({ messages: z.array(Stored) });

/** A channel's top-level messages, or one thread's, from `oldestMs` on. */
export async function readHistory(
  client: WebClient,
  { channel, ts }: { channel: string; ts: string | null },
  oldestMs: number,
): Promise<Stored[]> {
  const options = {
    channel,
    oldest: (Math.max(oldestMs, 0) / 1000).toFixed(6),
    include_all_metadata: true,
    limit: 200,
  };
  const pages = ts
    ? client.paginate("conversations.replies", { ...options, ts })
    : client.paginate("conversations.history", options);
  const messages: Stored[] = [];
  for await (const page of pages) messages.push(...Page.parse(page).messages);
  return messages;
}

export function skipIfGone(error: unknown): Stored[] {
  const isGone = ["channel_not_found", "not_in_channel", "thread_not_found"].includes(
    slackErrorCode(error) ?? "",
  );
  return isGone ? [] : rethrowAsSetback(error);
}
