import { percentile, range, timed } from "./measure.ts";
import type { Product } from "./product.ts";
import { PROJECTS, seedHistory, zipfWriter } from "./recall-seed.ts";
import { AGENTS } from "./subject.ts";

export { seedHistory, zipfWriter };

export interface RecallTimes {
  p50: number;
  p95: number;
}

const QUERIES = 300;
const WARM_UP = 20;

/** Times `GET /api/recall`, by turns as the orchestrator over everything and as an agent in one project. */
export async function timeRecall({ api }: Pick<Product, "api">): Promise<RecallTimes> {
  const write = zipfWriter(7);
  const samples: number[] = [];
  for (const index of range(WARM_UP + QUERIES)) {
    const scope = { agent: `agent-${index % AGENTS}`, project: `project-${(index >> 1) % PROJECTS}` };
    const query = new URLSearchParams({ q: write(1, 10), limit: "10", ...(index % 2 ? scope : {}) });
    samples.push(await timed(() => api(`/recall?${query}`)));
  }
  const measured = samples.slice(WARM_UP);
  return { p50: percentile(measured, 0.5), p95: percentile(measured, 0.95) };
}
