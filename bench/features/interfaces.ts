import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { PRODUCT_ROOT } from "@agent-os/local";
import { z } from "zod";
import { now } from "../measure.ts";
import type { Product } from "../product.ts";

const PATIENCE_MS = 60_000;

export async function node(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, args, { maxBuffer: 1e9 })).stdout;
}

export function cli(...args: string[]): Promise<string> {
  return node(join(PRODUCT_ROOT, "packages/cli/src/main.ts"), ...args);
}

/** Each says some words, and resolves with the reply once its reader has it. */
export const INTERFACES: Record<string, (product: Product, text: string) => Promise<string>> = {
  Slack: throughSlack,
  API: async ({ api }, text) => z.object({ reply: z.string() }).parse(await api("/commands", { text })).reply,
  CLI: ({ dir }, text) => cli("say", "--dir", dir, text),
};

async function throughSlack({ stack: { slack } }: Product, text: string): Promise<string> {
  if (!slack) throw new Error("Slack has no stand-in. Check the settings in bench/product.ts.");
  const before = slack.messages("dm").length;
  await slack.say({ channel: "dm", text });
  for (const deadline = now() + PATIENCE_MS; now() < deadline; await sleep(1)) {
    const reply = slack.messages("dm").find(({ bot_id }, index) => index > before && bot_id);
    if (reply) return JSON.stringify(reply.blocks ?? reply.text);
  }
  throw new Error(`Nothing answered "${text}" in Slack. See the log above.`);
}
