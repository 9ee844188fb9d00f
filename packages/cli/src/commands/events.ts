import { ApiEvent, describeEvent } from "@agent-os/core";
import type { Command } from "commander";
import { z } from "zod";
import { type ClientOptions, callApi, clientCommand } from "../client.ts";
import { print } from "../print.ts";

const Page = z.object({ events: z.array(ApiEvent), next: z.string() });

export const events: Command = clientCommand("events")
  .description("print the log, oldest first")
  .option("--task <id>", "only this task's events")
  .option("--after <cursor>", "only what follows the `next` of an earlier --json answer")
  .action(async (options: ClientOptions & { task?: string; after?: string }) => {
    const all: ApiEvent[] = [];
    let next = options.after;
    for (let isMore = true; isMore; ) {
      const page = await callApi(options, "events", Page, {
        query: { task: options.task, after: next, limit: "1000" },
      });
      isMore = page.events.length > 0;
      next = page.next;
      if (options.json) all.push(...page.events);
      else if (isMore)
        print(options, page, () => page.events.map((event) => `${event.at}  ${describeEvent(event)}`));
    }
    if (options.json) print(options, { events: all, next }, () => []);
  });
