import { OrgHealth } from "@agent-os/core";
import { readOrgHealth } from "@agent-os/plane";
import { createRoute } from "@hono/zod-openapi";
import { routes } from "../app.ts";
import { json, REFUSAL } from "./shapes.ts";

export const status = routes();

status.openapi(
  createRoute({
    method: "get",
    path: "/",
    summary: "Get the company's health",
    responses: {
      200: json("Agents, pipeline, hand-offs, escalations, cost and what waits", OrgHealth),
      ...REFUSAL,
    },
  }),
  async (context) => context.json(await readOrgHealth(context.var.database.session), 200),
);
