import { Meter } from "@agent-os/core";
import { eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Write } from "../commit.ts";
import type { Session } from "../database.ts";
import { list } from "../fragments.ts";
import { runMessages, runs } from "../schema/index.ts";

/** A run's checkpoint. The plane keeps the prompt and messages byte for byte and never looks inside them. */
export const StoredRun = z.object({
  id: z.uuid(),
  model: z.string(),
  prompt: z.unknown(),
  messages: z.array(z.unknown()),
  meter: Meter,
});
export type StoredRun = z.infer<typeof StoredRun>;

export function runById(id: SQL): SQL {
  const messages = list(sql`select message from agent_os.run_messages where run = runs.id order by position`);
  return sql`(
    select json_build_object('id', id, 'model', model, 'prompt', prompt, 'meter', meter, 'messages', ${messages})
    from agent_os.runs where id = ${id})`;
}

/** Writes what `run` has gained since `saved`, its last checkpoint. */
export function checkpointing(
  session: Session,
  run: StoredRun,
  saved: StoredRun | null,
  start: { task: number; agent: string; startedAt: Date },
  ended: boolean,
): Write[] {
  const { messages, ...row } = run;
  const statement = saved
    ? session.update(runs).set({ meter: run.meter, ended }).where(eq(runs.id, run.id))
    : session.insert(runs).values({ ...row, ...start, ended });
  const added = messages
    .map((message, position) => ({ run: run.id, position, message }))
    .slice(saved?.messages.length ?? 0);
  return added.length > 0
    ? [{ statement }, { statement: session.insert(runMessages).values(added) }]
    : [{ statement }];
}
