import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { z } from "zod";
import { listen } from "../listen.ts";

export interface EmbeddingsStandIn {
  /** For EMBEDDINGS_URL. */
  url: string;
  health: "up" | "down" | "slow";
  close(): Promise<void>;
}

const Request = z.object({ model: z.string().min(1), input: z.array(z.string().min(1)).min(1).max(2048) });
const SLOW_MS = 60_000;

/** An OpenAI-style embeddings endpoint for tests, which say what each text means. */
export async function startEmbeddingsStandIn(
  apiKey: string,
  embed: (text: string, model: string) => number[],
): Promise<EmbeddingsStandIn> {
  const app = new Hono().post("/v1/embeddings", async (context) => {
    const refuse = (status: 400 | 401 | 503, message: string): Response =>
      context.json({ error: { message } }, status);
    if (context.req.header("authorization") !== `Bearer ${apiKey}`) return refuse(401, "Wrong API key.");
    const request = Request.safeParse(await context.req.json());
    if (!request.success) return refuse(400, z.prettifyError(request.error));
    if (standIn.health === "down") return refuse(503, "The service is down.");
    if (standIn.health === "slow") await sleep(SLOW_MS, undefined, { ref: false });
    const { model, input } = request.data;
    const data = input.map((text, index) => ({ object: "embedding", index, embedding: embed(text, model) }));
    return context.json({ object: "list", model, data });
  });
  const { url, close } = await listen(app);
  const standIn: EmbeddingsStandIn = { url: `${url}/v1`, health: "up", close };
  return standIn;
}
