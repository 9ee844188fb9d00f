import { z } from "zod";

export const EmbeddingSettings = z
  .object({
    EMBEDDINGS_URL: z.url({ protocol: /^https?$/ }).optional(),
    EMBEDDINGS_MODEL: z.string().min(1).optional(),
    EMBEDDINGS_API_KEY: z.string().min(1).optional(),
  })
  .refine((settings) => settings.EMBEDDINGS_URL || !settings.EMBEDDINGS_MODEL, { path: ["EMBEDDINGS_URL"] })
  .refine((settings) => settings.EMBEDDINGS_MODEL || !settings.EMBEDDINGS_URL, {
    path: ["EMBEDDINGS_MODEL"],
  });
export type EmbeddingSettings = z.infer<typeof EmbeddingSettings>;

export interface Endpoint {
  model: string;
  /** One vector for each text, in order. */
  embed(texts: string[], timeoutMs: number): Promise<number[][]>;
}

const Answer = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.float32()).min(1) })),
});

const ADVICE = "Check EMBEDDINGS_URL, EMBEDDINGS_MODEL and EMBEDDINGS_API_KEY.";

/** An OpenAI-style endpoint, given by its base address or its full one. */
export function endpointOf(settings: EmbeddingSettings): Endpoint | undefined {
  const { EMBEDDINGS_URL, EMBEDDINGS_MODEL: model, EMBEDDINGS_API_KEY: key } = settings;
  if (!EMBEDDINGS_URL || !model) return undefined;
  const url = new URL(EMBEDDINGS_URL);
  url.pathname = url.pathname.replace(/(\/embeddings)?\/*$/, "/embeddings");
  return {
    model,
    async embed(input, timeoutMs) {
      const response = await fetch(url, {
        method: "POST",
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input }),
        signal: AbortSignal.timeout(timeoutMs),
      });
      // A refusal's body may quote the input, so it stays out of the error.
      const body = await response.json().catch(() => null);
      if (!response.ok) throw new Error(`The embeddings endpoint answered ${response.status}. ${ADVICE}`);
      const data = Answer.safeParse(body).data?.data;
      if (data?.length !== input.length) {
        throw new Error(`The embeddings endpoint did not give one vector for each text. ${ADVICE}`);
      }
      return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    },
  };
}
