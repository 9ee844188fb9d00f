import { gist, Hit } from "@agent-os/core/client";
import type { Command } from "commander";
import { z } from "zod";
import { type ClientOptions, callApi, clientCommand } from "../client.ts";
import { print } from "../print.ts";

export const recall: Command = clientCommand("recall")
  .description("search events, memories, decisions and knowledge, as agents do")
  .argument("<words...>", "what to look for")
  .option("--limit <count>", "how many results", "10")
  .option("--project <name>", "only this project's, and the company's own")
  .action(async (words: string[], options: ClientOptions & { limit: string; project?: string }) => {
    const query = { q: words.join(" "), limit: options.limit, project: options.project };
    const answer = await callApi(options, "recall", z.object({ results: z.array(Hit) }), { query });
    const lines = answer.results.map(({ ref, text }) => `${ref}  ${gist(text, 200)}`);
    print(options, answer, () => (lines.length > 0 ? lines : ["Nothing found."]));
  });
