import {
  downloadHeaders,
  errorMessage,
  FileReference,
  fileLabel,
  TaskReference,
  taskLabel,
} from "@agent-os/core";
import { findFile } from "@agent-os/plane";
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { routes } from "../app.ts";
import { refuse } from "../errors.ts";
import { REFUSAL } from "./shapes.ts";

export const files = routes();

files.openapi(
  createRoute({
    method: "get",
    path: "/{id}/files/{file}",
    summary: "Download a task's file",
    request: { params: z.object({ id: TaskReference, file: FileReference }) },
    responses: { 200: { description: "The file's bytes" }, ...REFUSAL },
  }),
  async (context) => {
    const { id, file: number } = context.req.valid("param");
    const found = await findFile(context.var.database.session, number);
    const isHidden = context.var.caller.agent && found?.task.chore === "tidy-memory";
    if (!found?.isVisible || isHidden || found.file.task !== id || found.file.state !== "stored") {
      const task = taskLabel(id);
      refuse(404, `${task} has no file ${fileLabel(number)}. GET /api/tasks/${task} lists its files.`);
    }
    const { path, name, mediaType } = found.file;
    const body = await context.env.FILES.read(path).catch((error) =>
      refuse(503, `${errorMessage(error).replace(/^\w+: /, "")} Ask again later.`),
    );
    if (!body) refuse(410, `${fileLabel(number)} is no longer in Storage. Restore it from a backup.`);
    return new Response(body, { headers: downloadHeaders(name, mediaType) });
  },
);
