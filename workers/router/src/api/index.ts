import { readSettings, required } from "@agent-os/runtime";
import { timingSafeEqual } from "hono/utils/buffer";
import { z } from "zod";
import { routes } from "../app.ts";
import { refuse } from "../errors.ts";
import { commands } from "./commands.ts";
import { events } from "./events.ts";
import { memories } from "./memories.ts";
import { recall } from "./recall.ts";
import { tasks } from "./tasks.ts";

const Settings = z.object({ AGENT_OS_TOKEN: required });

export const OPENAPI = {
  openapi: "3.1.0",
  info: { title: "Agent OS", version: "1" },
  security: [{ bearer: [] }],
};

export const api = routes();

api.openAPIRegistry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });

api.use(async (context, next) => {
  const { AGENT_OS_TOKEN } = readSettings(Settings, context.env, "router");
  const token = /^Bearer +(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1];
  if (!token || !(await timingSafeEqual(AGENT_OS_TOKEN, token))) {
    refuse(
      401,
      "The token is missing or wrong. Send `Authorization: Bearer` with the value of AGENT_OS_TOKEN.",
    );
  }
  if (context.req.method === "POST" && !context.req.header("content-type")?.startsWith("application/json")) {
    refuse(415, "The body must be JSON. Send `Content-Type: application/json`.");
  }
  await next();
});

api.route("/tasks", tasks);
api.route("/memories", memories);
api.route("/events", events);
api.route("/commands", commands);
api.route("/recall", recall);
