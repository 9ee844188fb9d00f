import { ApiEvent, TaskReference, toApiEvent } from "@agent-os/core";
import { Cursor, readEvents } from "@agent-os/plane";
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { routes } from "../app.ts";
import { json, PageSize, REFUSAL } from "./shapes.ts";

const Filter = z.object({
  task: TaskReference.optional(),
  after: Cursor.optional().describe("The `next` of the previous page"),
  limit: PageSize,
});

export const events = routes();

events.openapi(
  createRoute({
    method: "get",
    path: "/",
    summary: "Read the log, oldest first",
    request: { query: Filter },
    responses: {
      200: json("A page of events", z.object({ events: z.array(ApiEvent), next: Cursor })),
      ...REFUSAL,
    },
  }),
  async (context) => {
    const { database, caller } = context.var;
    const filter = { ...context.req.valid("query"), isForAgent: caller.agent !== null };
    const page = await readEvents(database.session, filter);
    return context.json({ events: page.events.map(toApiEvent), next: page.next }, 200);
  },
);
