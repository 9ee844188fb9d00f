import {
  awaitingEmbedding,
  type Database,
  QUERY_CHARACTERS,
  recordEmbeddingModel,
  storeEmbeddings,
} from "@agent-os/plane";
import { type EmbeddingSettings, endpointOf } from "./endpoint.ts";

export { EmbeddingSettings } from "./endpoint.ts";

/** Undefined when the endpoint is down or slow, so that the search goes on with words alone. */
export type Embedder = (text: string) => Promise<number[] | undefined>;

const QUERY_TIMEOUT_MS = 1_500;
const BATCH_TIMEOUT_MS = 30_000;
const BATCH = 32;

/** Embeds queries. Undefined when no model is set. */
export function embedderFor(
  settings: EmbeddingSettings,
  onFailure: (error: unknown) => void = () => {},
): Embedder | undefined {
  const endpoint = endpointOf(settings);
  if (!endpoint) return undefined;
  return (text) =>
    endpoint.embed([text.slice(0, QUERY_CHARACTERS)], QUERY_TIMEOUT_MS).then(
      ([embedding]) => embedding,
      (error) => void onFailure(error),
    );
}

/** Embeds passages until none is left or it is time to yield. It does nothing when no model is set. */
export async function embedPassages(
  { session }: Database,
  settings: EmbeddingSettings,
  shouldYield: () => boolean,
): Promise<void> {
  const endpoint = endpointOf(settings);
  await recordEmbeddingModel(session, endpoint?.model);
  while (endpoint && !shouldYield()) {
    const passages = await awaitingEmbedding(session, endpoint.model, BATCH);
    if (passages.length === 0) return;
    const texts = passages.map(({ text }) => text);
    const embeddings = await endpoint.embed(texts, BATCH_TIMEOUT_MS);
    const embedded = passages.map(({ id }, index) => ({ id, embedding: embeddings[index] ?? [] }));
    await storeEmbeddings(session, endpoint.model, embedded);
  }
}
