import { EmbeddingSettings, embedPassages } from "@agent-os/agent";
import { type Job, readSettings } from "@agent-os/runtime";

/** Words are indexed as they commit. This adds their meaning, where a model is set. */
export function workOnIndex({ database, shouldYield }: Job, env: unknown): Promise<void> {
  return embedPassages(database, readSettings(EmbeddingSettings, env, "runner"), shouldYield);
}
