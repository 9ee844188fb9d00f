import { announceRelease } from "@agent-os/plane";
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { routes } from "../app.ts";
import { json, REFUSAL } from "./shapes.ts";

const Release = z.object({ release: z.string().regex(/^[\w.+-]{1,60}$/, "is not a version, such as 0.1.0") });

export const releases = routes();

releases.openapi(
  createRoute({
    method: "post",
    path: "/",
    summary: "Load the company, connect to Slack and say hello, as `agent-os deploy` does last",
    request: { body: json("The release that is now live", Release) },
    responses: { 200: json("Whether it says hello", z.object({ isNew: z.boolean() })), ...REFUSAL },
  }),
  async (context) =>
    context.json(await announceRelease(context.var.database, context.req.valid("json").release), 200),
);
