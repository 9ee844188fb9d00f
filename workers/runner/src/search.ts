import { WorkerEntrypoint } from "cloudflare:workers";
import { type Embedder, EmbeddingSettings, embedderFor } from "@agent-os/agent";
import { logError, readSettings } from "@agent-os/runtime";

/** Undefined when no model is set, or its settings are wrong: the search works without one. */
export function queryEmbedder(env: unknown): Embedder | undefined {
  const report = (error: unknown): undefined => void logError("query.unembedded", error);
  try {
    return embedderFor(readSettings(EmbeddingSettings, env, "runner"), report);
  } catch (error) {
    return report(error);
  }
}

/** Serves the router, which does not hold the endpoint's key. */
export class Embeddings extends WorkerEntrypoint {
  async embed(query: string): Promise<number[] | undefined> {
    return queryEmbedder(this.env)?.(query);
  }
}
