import { FILE_LIMITS, fileLabel, fileName, textTypeOf } from "@agent-os/core";
import { z } from "zod";
import { defineTool, type Tool, ToolMistake } from "./tool.ts";

export const deliver: Tool = defineTool({
  name: "deliver",
  description: "Share a text file (.md, .csv, .html, code) in the task's thread.",
  input: z.object({ name: z.string(), text: z.string().min(1).max(FILE_LIMITS.deliverableCharacters) }),
  async use({ name: given, text }, { change, task, desk }) {
    const name = fileName(given);
    const mediaType = textTypeOf(name);
    if (!mediaType)
      throw new ToolMistake("You can deliver text only. Use a format such as .md, .csv or .svg.");
    const bytes = Buffer.byteLength(text);
    const { id } = await desk.attach(change, task, { name, mediaType, bytes, source: { text } });
    const { at, cause } = change.origin;
    change.enqueue({
      kind: "share-file",
      task: task.id,
      file: id,
      text,
      origin: { at: at.getTime(), cause },
    });
    return `Delivered as ${fileLabel(id)}. Do not repeat its text in your result.`;
  },
});
