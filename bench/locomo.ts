import { Hit } from "@agent-os/core";
import type pg from "pg";
import { z } from "zod";
import { type Conversation, readLocomo } from "./locomo-file.ts";
import type { Product } from "./product.ts";

export interface RecallAtTen {
  conversation: string;
  questions: number;
  ours: number;
  plainBm25: number;
}

const TOP = 10;
const Results = z.object({ results: z.array(Hit) });

/**
 * The mean share of a question's evidence among the top ten, for each conversation and then for all.
 * A conversation is a project, a turn is a memory, and a sitting is a thread.
 */
export async function measureLocomo({ api, stack }: Product, path: string): Promise<RecallAtTen[]> {
  const scores: Omit<RecallAtTen, "questions">[] = [];
  const conversations = await readLocomo(path);
  for (const conversation of conversations) {
    const { name: project, turns, questions } = conversation;
    for (let sent = 0; sent < turns.length; sent += 1000) {
      await api("/memories", {
        memories: turns.slice(sent, sent + 1000).map((turn) => ({ ...turn, project })),
      });
    }
    const baseline = await plainBm25(stack.owner.pool, conversation);
    for (const [index, { text, evidence }] of questions.entries()) {
      const query = new URLSearchParams({ q: text, limit: `${TOP}`, project });
      const { results } = Results.parse(await api(`/recall?${query}`));
      const share = (refs: string[] = []): number => mean(evidence.map((ref) => Number(refs.includes(ref))));
      const ours = share(results.map(({ ref }) => ref));
      scores.push({ conversation: project, ours, plainBm25: share(baseline[index]) });
    }
  }
  const groups = [...Map.groupBy(scores, ({ conversation }) => conversation), ["all", scores] as const];
  return groups.map(([conversation, group]) => ({
    conversation,
    questions: group.length,
    ours: mean(group.map(({ ours }) => ours)),
    plainBm25: mean(group.map(({ plainBm25 }) => plainBm25)),
  }));
}

/** Each question's top refs by textbook BM25, over Postgres's English stems of each turn and its speaker. */
async function plainBm25(pool: pg.Pool, { turns, questions }: Conversation): Promise<string[][]> {
  async function stems(texts: string[]): Promise<string[][]> {
    const statement = `
      select array(select lexeme from unnest(to_tsvector('english', text)) as stem, unnest(positions)) as stems
      from unnest($1::text[]) as text`;
    return (await pool.query<{ stems: string[] }>(statement, [texts])).rows.map((row) => row.stems);
  }
  const documents = await stems(turns.map(({ author, text }) => `${author} ${text}`));
  const meanLength = mean(documents.map(({ length }) => length));
  return (await stems(questions.map(({ text }) => text))).map((terms) => {
    const ranked = turns.map(({ ref }) => ({ ref, score: 0 }));
    for (const term of new Set(terms)) {
      const counts = documents.map((words) => words.filter((word) => word === term).length);
      const matches = counts.filter(Boolean).length;
      const rarity = Math.log(1 + (documents.length - matches + 0.5) / (matches + 0.5));
      for (const [index, turn] of ranked.entries()) {
        const [count = 0, length = 0] = [counts[index], documents[index]?.length];
        turn.score += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / meanLength));
      }
    }
    return ranked
      .toSorted((a, b) => b.score - a.score)
      .slice(0, TOP)
      .map(({ ref }) => ref);
  });
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
