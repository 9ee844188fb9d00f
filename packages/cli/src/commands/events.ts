import { setTimeout as sleep } from "node:timers/promises";
import { ApiEvent, describeEvent } from "@agent-os/core/client";
import type { Command } from "commander";
import { z } from "zod";
import { type ClientOptions, callApi, clientCommand } from "../client.ts";
import { Failure } from "../exit.ts";
import { print, printJson } from "../print.ts";

const POLL_MS = 1_000;

const Page = z.object({ events: z.array(ApiEvent), next: z.string() });
type Page = z.infer<typeof Page>;
type Options = ClientOptions & { task?: string; after?: string; follow?: boolean };

export const events: Command = clientCommand("events")
  .description("print the log, oldest first")
  .option("--task <id>", "only this task's events")
  .option("--after <cursor>", "only what follows the `next` of an earlier --json answer")
  .option("-f, --follow", "go on printing until Ctrl+C; with --json, one event a line")
  .addHelpText(
    "after",
    "\nExamples:\n  agent-os events --task T-4\n  agent-os events --follow --json | jq .type",
  )
  .action((options: Options) => (options.follow ? follow(options) : printAll(options)));

async function printAll(options: Options): Promise<void> {
  const all: ApiEvent[] = [];
  let page = await readPage(options, options.after);
  for (; page.events.length > 0; page = await readPage(options, page.next)) {
    if (options.json) all.push(...page.events);
    else printEach(options, page);
  }
  if (options.json) printJson({ events: all, next: page.next }, 2);
}

/** The cursor is a place in the database, so nothing is missed or repeated across a restart or a deploy. */
async function follow(options: Options): Promise<never> {
  // Only a company that has answered once is waited for, so that a wrong address fails at once.
  let page = await readPage(options, options.after);
  process.on("SIGINT", () => {
    console.error(`\nTo go on from here, add --after ${page.next}`);
    process.exit(0);
  });
  for (;;) {
    printEach(options, page);
    if (page.events.length === 0) await sleep(POLL_MS);
    page = await readPageOnceBack(options, page.next);
  }
}

async function readPageOnceBack(options: Options, after: string): Promise<Page> {
  for (let isAway = false; ; isAway = true) {
    try {
      const page = await readPage(options, after);
      if (isAway) console.error("The company is back.");
      return page;
    } catch (error) {
      if (!(error instanceof Failure && error.kind === "unreachable")) throw error;
      if (!isAway) console.error("The company is not answering. Waiting for it…");
      await sleep(POLL_MS);
    }
  }
}

function readPage(options: Options, after: string | undefined): Promise<Page> {
  return callApi(options, "events", Page, { query: { task: options.task, after, limit: "1000" } });
}

function printEach(options: Options, page: Page): void {
  for (const event of page.events) {
    if (options.json) printJson(event);
    else print(options, event, () => [`${event.at}  ${describeEvent(event)}`]);
  }
}
