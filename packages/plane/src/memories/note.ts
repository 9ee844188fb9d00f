import { type Change, essenceOf, Memory } from "@agent-os/core";
import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Write } from "../commit.ts";
import { queryRow, type Session } from "../database.ts";
import { jsonOf, list } from "../fragments.ts";
import { memories } from "../schema/index.ts";
import { shortHash } from "../short-hash.ts";

export type MemoryDraft = Pick<Memory, "kind" | "text"> &
  Partial<Pick<Memory, "owner" | "project" | "author" | "at" | "thread" | "ref" | "source" | "task">>;

export const MEMORY = jsonOf(memories);

/** Two turns of an imported conversation may say the same words, so where they were said tells them apart. */
export function fingerprintOf(draft: MemoryDraft, isImport = false): string {
  const { kind, text, owner = null, project = null, ref, thread, author, at } = draft;
  const isPlaced = isImport && (ref || thread || at);
  const scope = [kind === "correction", owner, project, isPlaced ? [ref, thread, author, at] : null];
  return essenceKey(text) + shortHash(JSON.stringify(scope));
}

/** The half of a fingerprint that depends on the words alone. */
export const ESSENCE: SQL = sql.raw("left(fingerprint, 16)");

export function essenceKey(text: string): string {
  return shortHash(essenceOf(text));
}

export async function findMemories(session: Session, ids: number[]): Promise<Memory[]> {
  const found = list(sql`select ${MEMORY} from agent_os.memories where id in ${ids} order by id`);
  return (await queryRow(session, z.object({ found: z.array(Memory) }), sql`select ${found} as found`)).found;
}

export type Noted = { twin: Memory } | { id: number; writes: Write[] };

const Lookup = z.object({ twin: Memory.nullable(), id: z.int().nullable() });

/**
 * Adds a memory, unless it is already known. What the orchestrator had forgotten counts as known for
 * everyone else, so that an agent cannot put it back.
 */
export async function noting(
  session: Session,
  change: Change,
  draft: MemoryDraft,
  replaces: number[] = [],
): Promise<Noted> {
  const fingerprint = fingerprintOf(draft);
  const alike = [
    fingerprint,
    fingerprintOf({ ...draft, owner: null }),
    fingerprintOf({ ...draft, owner: null, project: null }),
  ];
  const active = sql`select ${MEMORY} from agent_os.memories where fingerprint in ${alike} and state = 'active'`;
  const forgotten = sql`select ${MEMORY} from agent_os.memories where ${ESSENCE} = ${essenceKey(draft.text)} and state = 'forgotten'`;
  const known = change.origin.actor.startsWith("agent:") ? sql`${active} union all ${forgotten}` : active;
  const statement = sql`
    select twin, case when twin is null then nextval('agent_os.memory_ids')::integer end as id
    from (select (${known} limit 1) as twin offset 0) found`;
  const { twin, id } = await queryRow(session, Lookup, statement);
  if (twin || id === null) return { twin: Memory.parse(twin) };

  change.record("memory.noted", { data: { memory: id, kind: draft.kind } });
  const row = { at: change.origin.at, ...draft, id, fingerprint, state: "active" } as const;
  const insert = session.insert(memories).values(row).onConflictDoNothing().returning({ id: memories.id });
  // If its twin commits first, deciding again finds it.
  const writes: Write[] = [{ statement: insert, orRefuse: "stale task" }];
  return { id, writes: [...writes, ...retiring(session, change, replaces, "superseded", id)] };
}

/** Takes active memories out of use. Their text stays on record. */
export function retiring(
  session: Session,
  change: Change,
  ids: number[],
  state: "superseded" | "merged",
  supersededBy: number | null = null,
): Write[] {
  if (ids.length === 0) return [];
  for (const memory of ids) change.record(`memory.${state}`, { data: { memory, by: supersededBy } });
  const isActive = and(inArray(memories.id, ids), eq(memories.state, "active"));
  return [{ statement: session.update(memories).set({ state, supersededBy }).where(isActive) }];
}
