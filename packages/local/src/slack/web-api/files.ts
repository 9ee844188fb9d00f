import { downloadHeaders } from "@agent-os/core";
import { Hono } from "hono";
import { z } from "zod";
import { APP } from "../directory.ts";
import { type Files, newFileId } from "../files.ts";
import { Refusal } from "../refusal.ts";
import { joinedChannel, type Method, parseArguments, Timestamp } from "./method.ts";

export const fileInfo: Method = (args, { workspace }, origin) => {
  const file = workspace.files.find(parseArguments(z.object({ file: z.string() }), args).file);
  if (!file) throw new Refusal("file_not_found");
  return { file: { ...file, url_private: file.url_private ?? `${origin}/files-pri/${file.id}` } };
};

const Announced = z.object({ filename: z.string().min(1), length: z.coerce.number().int().min(1) });

export const getUploadUrl: Method = (args, { workspace }, origin) => {
  const { filename: name, length } = parseArguments(Announced, args);
  const file_id = newFileId();
  workspace.files.uploads.set(file_id, { name, length });
  return { file_id, upload_url: `${origin}/upload/v1/${file_id}` };
};

const Completion = z.object({
  files: z.array(z.object({ id: z.string(), title: z.string().optional() })).min(1),
  channel_id: z.string().optional(),
  thread_ts: Timestamp.optional(),
  initial_comment: z.string().default(""),
});

/** An upload can be completed once. Without a channel it stays private. */
export const completeUpload: Method = (args, { workspace, events }) => {
  const { files: wanted, channel_id, thread_ts, initial_comment: text } = parseArguments(Completion, args);
  const channel = channel_id && joinedChannel(workspace, channel_id);
  const files = wanted.map(({ id, title }) => {
    const { name, bytes } = workspace.files.uploads.get(id) ?? {};
    if (!name || !bytes) throw new Refusal("file_not_found");
    workspace.files.uploads.delete(id);
    return { ...workspace.files.add({ name, bytes }, id), title };
  });
  if (channel) {
    void events.posted(
      channel,
      workspace.post(channel, { user: APP.user, bot_id: APP.bot, text, thread_ts, files }),
    );
  }
  return { files };
};

/** What files.slack.com serves. Like it, this sends a caller without the token to sign in. */
export function fileHost(files: Files, botToken: string): Hono {
  return new Hono()
    .post("/upload/v1/:id", async (context) => {
      const upload = files.uploads.get(context.req.param("id"));
      if (!upload) return context.text("Not found", 404);
      const bytes = new Uint8Array(await context.req.arrayBuffer());
      if (bytes.length !== upload.length) return context.text("The length is not as announced", 400);
      upload.bytes = bytes;
      return context.text(`OK - ${bytes.length}`);
    })
    .get("/files-pri/:id", (context) => {
      if (context.req.header("authorization") !== `Bearer ${botToken}`) return context.redirect("/");
      const file = files.find(context.req.param("id"));
      if (!file) return context.text("Not found", 404);
      return context.body(files.bytes(file.id), 200, downloadHeaders("file", file.mimetype));
    });
}
