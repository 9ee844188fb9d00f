import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, rethrowCause, type Session } from "../database.ts";
import { list } from "../fragments.ts";

const STORED_LENGTH = 1536;

/** Padding with zeros changes no cosine. A longer vector keeps its first dimensions. */
export function toStoredLength(embedding: number[]): number[] {
  return Array.from({ length: STORED_LENGTH }, (_, index) => Math.fround(embedding[index] ?? 0));
}

const Passage = z.object({ id: z.int(), text: z.string() });
export type Passage = z.infer<typeof Passage>;

/** Passages that `model` has yet to embed, newest first. None where the server has no pgvector. */
export async function awaitingEmbedding(session: Session, model: string, limit: number): Promise<Passage[]> {
  // Two ranges, since no index serves "not equal".
  const [below, above] = [sql`<`, sql`>`].map(
    (side) => sql`(select id, text from agent_os.passages where embedded_by ${side} ${model}
      order by embedded_by desc, id desc limit ${limit})`,
  );
  const waiting = sql`
    select to_json(waiting) from (${below} union all ${above}) waiting
    where to_regclass('agent_os.embeddings') is not null limit ${limit}`;
  const shape = z.object({ passages: z.array(Passage) });
  return (await queryRow(session, shape, sql`select ${list(waiting)} as passages`)).passages;
}

/** A passage that was removed while it was being embedded is skipped. */
export async function storeEmbeddings(
  session: Session,
  model: string,
  embedded: { id: number; embedding: number[] }[],
): Promise<void> {
  const rows = embedded.map(({ id, embedding }) => ({ passage: id, embedding: toStoredLength(embedding) }));
  const statement = sql`
    with marked as (
      update agent_os.passages set embedded_by = ${model} where id in ${rows.map(({ passage }) => passage)}
      returning id, shelf)
    insert into agent_os.embeddings (passage, shelf, embedding)
    select id, marked.shelf, embedding
    from json_populate_recordset(null::agent_os.embeddings, ${JSON.stringify(rows)}) join marked on id = passage
    on conflict (passage) do update set embedding = excluded.embedding`;
  await session.execute(statement).catch(rethrowCause);
}

/** Whether the runner may have passages to embed. Selects from `company`. */
export const NEEDS_EMBEDDING: SQL = sql`(embedding_model is null or embedding_model <> '' and (
  exists (select from agent_os.passages where embedded_by < embedding_model)
  or exists (select from agent_os.passages where embedded_by > embedding_model)))`;

/** Only the runner has the setting. Once the plane knows it, the tick wakes the runner only when there is work. */
export async function recordEmbeddingModel(session: Session, model: string | undefined): Promise<void> {
  const usable = sql`case when to_regclass('agent_os.embeddings') is null then '' else ${model ?? ""} end`;
  const statement = sql`
    update agent_os.company set embedding_model = ${usable} where embedding_model is distinct from ${usable}`;
  await session.execute(statement).catch(rethrowCause);
}
