import { MemoryReference, Meter, Part } from "@agent-os/core";
import { eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Write } from "../commit.ts";
import type { Session } from "../database.ts";
import { list, NOW } from "../fragments.ts";
import { runMessages, runs, sharedPrompts } from "../schema/index.ts";

/** A run's checkpoint. The plane keeps the prompt and messages byte for byte and never looks inside them. */
export const StoredRun = z.object({
  id: z.uuid(),
  model: z.string(),
  /** The part of the prompt that every run has until the next commit. It is stored once; `parts` asks for that. */
  shared: z.object({ hash: z.string(), text: z.string(), parts: z.array(Part).optional() }),
  prompt: z.unknown(),
  messages: z.array(z.unknown()),
  /** All else that it was given, at the start or since. */
  given: z.array(Part),
  meter: Meter,
});
export type StoredRun = z.infer<typeof StoredRun>;

export function runById(id: SQL): SQL {
  const messages = list(sql`select message from agent_os.run_messages where run = runs.id order by position`);
  return sql`(
    select json_build_object('id', id, 'model', model, 'prompt', prompt, 'given', given, 'meter', meter, 'messages', ${messages},
      'shared', (select json_build_object('hash', hash, 'text', text) from agent_os.shared_prompts where hash = runs.shared))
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
  const { id, model, prompt, meter, given, shared, messages } = run;
  const memoriesRead = given.flatMap(({ name }) =>
    name.startsWith("M-") ? MemoryReference.parse(name) : [],
  );
  const reads = given.length === saved?.given.length ? {} : { given, memoriesRead };
  const statements: Write["statement"][] = [
    saved
      ? session
          .update(runs)
          .set({ meter, ended, ...reads })
          .where(eq(runs.id, id))
      : session
          .insert(runs)
          .values({ id, model, prompt, meter, given, memoriesRead, shared: shared.hash, ended, ...start }),
  ];
  if (!saved && shared.parts) {
    statements.push(
      session
        .insert(sharedPrompts)
        .values({ ...shared, parts: shared.parts })
        .onConflictDoUpdate({ target: sharedPrompts.hash, set: { text: sql`excluded.text`, storedAt: NOW } }),
    );
  }
  const added = messages
    .map((message, position) => ({ run: id, position, message }))
    .slice(saved?.messages.length ?? 0);
  if (added.length > 0) statements.push(session.insert(runMessages).values(added));
  return statements.map((statement) => ({ statement }));
}
