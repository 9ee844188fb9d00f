import type { Command } from "commander";
import { z } from "zod";
import { type ClientOptions, callApi, clientCommand } from "../client.ts";
import { print } from "../print.ts";

export const say: Command = clientCommand("say")
  .description("do what typing the words in Slack does")
  .argument("<words...>", 'such as "Kai: write the spec" or "status"')
  .option("--task <id>", "say them in this task's thread")
  .addHelpText(
    "after",
    '\nExamples:\n  agent-os say "Kai: write the spec"\n  agent-os say --task T-1 "yes, route to Kai"',
  )
  .action(async (words: string[], options: ClientOptions & { task?: string }) => {
    const body = { text: words.join(" "), task: options.task };
    const answer = await callApi(options, "commands", z.object({ reply: z.string() }), { body });
    print(options, answer, () => [answer.reply.replace(/\[(T-\d+)\]\(\S+\)|\\([\\`*_[\]~])|\*\*/g, "$1$2")]);
  });
