import { agentIdOf, Change } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow } from "../database.ts";
import { list, NOW } from "../fragments.ts";
import { type Cause, transact } from "../transact.ts";
import { ESSENCE, fingerprintOf, type MemoryDraft } from "./note.ts";

const Known = z.object({ now: z.coerce.date(), known: z.array(z.tuple([z.string(), z.int()])) });
const Reserved = z.object({ ids: z.array(z.int()) });

/** Adds memories in order, in one commit, and returns each one's id. One that is already known keeps the id it has. */
export function importMemories(
  database: Database,
  origin: Cause,
  drafts: MemoryDraft[],
): Promise<{ ids: number[]; added: number }> {
  const fingerprints = drafts.map((draft) => fingerprintOf(draft, true));
  // An agent cannot put back what the orchestrator had forgotten.
  const barred = agentIdOf(origin.actor) ? fingerprints : [];
  const twins = sql`
    select json_build_array(fingerprint, id) from agent_os.memories
    where state = 'active' and fingerprint = any(${sql.param(fingerprints)})
    union all
    select json_build_array(wanted, id) from unnest(${sql.param(barred)}::text[]) wanted
    join agent_os.memories on ${ESSENCE} = left(wanted, 16) and state = 'forgotten'`;
  return transact(database, async (session) => {
    const { now, known } = await queryRow(session, Known, sql`select ${NOW} as now, ${list(twins)} as known`);
    const idOf = new Map(known);
    const fresh = new Map<string, MemoryDraft>();
    for (const [index, fingerprint] of fingerprints.entries()) {
      if (!idOf.has(fingerprint) && !fresh.has(fingerprint))
        fresh.set(fingerprint, drafts[index] as MemoryDraft);
    }
    const numbers = sql`select nextval('agent_os.memory_ids') from generate_series(1, ${fresh.size})`;
    const { ids } = await queryRow(session, Reserved, sql`select ${list(numbers)} as ids`);
    const rows = [...fresh].map(([fingerprint, draft], index) => ({
      ...draft,
      at: draft.at ?? now,
      id: ids[index] ?? 0,
      fingerprint,
    }));
    for (const { fingerprint, id } of rows) idOf.set(fingerprint, id);
    const result = { ids: fingerprints.map((fingerprint) => idOf.get(fingerprint) ?? 0), added: rows.length };
    if (rows.length === 0) return { result };

    const change = new Change({ ...origin, at: now });
    change.record("memory.imported", { data: { memories: ids } });
    const columns = sql`id, kind, text, owner, project, author, at, thread, ref, source, fingerprint`;
    const statement = sql`
      insert into agent_os.memories (${columns})
      select ${columns} from json_populate_recordset(null::agent_os.memories, ${JSON.stringify(rows)})`;
    return { result, change, alongside: [{ statement }] };
  });
}
