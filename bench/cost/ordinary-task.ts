import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PRODUCT_ROOT } from "@agent-os/local";
import type { Product } from "../product.ts";
import { AGENTS } from "../subject.ts";

const WORDS = { request: 40, query: 6, fact: 20, result: 200 };

/** Real English, since bytes kept depend on how many different words a text has: the paragraphs of these docs. */
function proseWriter(): (words: number) => string {
  const prose = globSync(join(PRODUCT_ROOT, "docs/*.md"))
    .sort()
    .flatMap(
      (path) =>
        readFileSync(path, "utf8")
          .replace(/```[\s\S]*?```|^[|#].*|\]\(\S+\)/gm, "")
          .match(/[A-Za-z']+[.,]?/g) ?? [],
    );
  let position = 0;
  return (words) => Array.from({ length: words }, () => prose[position++ % prose.length]).join(" ");
}

/**
 * Returns what asks for one ordinary task. It is a request in Slack, and a run of three model calls: the agent
 * searches, notes a fact and gives its result.
 */
export function ordinaryTasks({ stack: { slack, model } }: Product): () => Promise<void> {
  if (!slack || !model) throw new Error("The cost suite needs the stand-ins for Slack and the model.");
  const write = proseWriter();
  const turns = [
    () => ({ name: "recall", input: { query: write(WORDS.query) } }),
    () => ({ name: "remember", input: { fact: write(WORDS.fact), source: "This task", shared: true } }),
    () => ({ name: "finish", input: { result: write(WORDS.result) } }),
  ];
  model.script(({ messages }) => {
    const turn = turns[(messages.length - 1) / 2];
    return turn && { tools: [turn()] };
  });
  let asked = 0;
  return async () => {
    await slack.say({
      channel: "planning",
      text: `agent-${asked++ % AGENTS}: write about ${write(WORDS.request - 2)}`,
    });
  };
}
