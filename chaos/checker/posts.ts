import { z } from "zod";

const Text = z.object({
  text: z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]),
});
const Block = z.object({
  type: z.string(),
  text: Text.shape.text.optional(),
  elements: z.array(Text).default([]),
});

/** A message of the app's, as a person would see it. */
export const Post = z
  .object({
    ts: z.string(),
    thread_ts: z.string().optional(),
    blocks: z.array(Block),
    metadata: z.object({ event_payload: z.object({ key: z.string(), cause: z.string().optional() }) }),
  })
  .transform(({ ts, thread_ts, blocks, metadata }) => {
    const last = (type: string) => blocks.findLast((block) => block.type === type);
    return {
      ts,
      /** The timestamp of the thread that it is in, or begins. No two messages in the workspace share one. */
      thread: thread_ts ?? ts,
      text: last("markdown")?.text ?? "",
      footer: last("context")?.elements[0]?.text ?? "",
      buttons: last("actions")?.elements.map(({ text }) => text) ?? [],
      ...metadata.event_payload,
    };
  });
export type Post = z.infer<typeof Post>;
