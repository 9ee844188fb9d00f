import {
  type Action,
  type Change,
  EVERYONE,
  type NewEvent,
  type NewJob,
  type Pause,
  type TaskWrite,
} from "@agent-os/core";
import { and, eq, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { rethrowCause, type Session } from "./database.ts";
import { NOW } from "./fragments.ts";
import { actions, events, eventTexts, jobs, pauses, tasks } from "./schema/index.ts";

/** Why a commit was rolled back. */
export type Refusal = "duplicate" | "stale task" | "lease lost";

export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(`The commit was refused: ${refusal}.`);
    this.refusal = refusal;
  }
}

export function isRefused(error: unknown, refusal: Refusal): boolean {
  return error instanceof Refused && error.refusal === refusal;
}

/** A write that commits with a change. */
export interface Write {
  statement: SQLWrapper;
  /** Roll everything back, for this reason, unless the statement returns a row. */
  orRefuse?: Refusal;
  /** Queues to which it gives work. */
  wakes?: string[];
}

const REQUIREMENT_FAILED = "AOS01";
const DEADLOCK = "40P01";
/** Losing the race for one of these calls for reading and deciding again. */
const RACED_FOR = ["tasks_by_thread", "memories_by_fingerprint"];

/**
 * The one function that changes the plane. Rows, events and jobs go as a single statement,
 * which makes them one transaction and one round trip. Returns the queues that now have work.
 */
export async function commit(
  session: Session,
  change: Change,
  alongside: readonly Write[] = [],
): Promise<string[]> {
  const newJobs = change.jobs;
  const writes = [
    ...alongside,
    ...change.taskWrites.map((write) => writeTask(session, write)),
    ...change.actionWrites.map((action) => writeAction(session, action)),
    ...change.pauses.map((pause) => writePause(session, pause)),
    ...writeEvents(session, change.events),
    ...writeJobs(session, newJobs),
  ];
  if (writes.length === 0) return [];

  const steps = writes.map(({ statement }, index) => sql`${sql.raw(`w${index}`)} as (${statement.getSQL()})`);
  // Postgres runs the checked writes first and in this order, so every writer takes its locks alike.
  const checks = writes.flatMap(({ orRefuse }, index) =>
    orRefuse ? [sql.raw(`agent_os.require(exists (select from w${index}), '${orRefuse}')`)] : [],
  );
  const columns = sql.join([...checks, sql`${resumedQueues(change.pauses)} as resumed`], sql`, `);
  const { rows } = await session
    .execute<{ resumed: string[] | null }>(sql`with ${sql.join(steps, sql`, `)} select ${columns}`)
    .catch(rethrowCause)
    .catch(rethrowRefusal);
  const woken = [...newJobs.map(({ queue }) => queue), ...alongside.flatMap(({ wakes = [] }) => wakes)];
  return [...new Set([...woken, ...(rows[0]?.resumed ?? [])])];
}

function rethrowRefusal(error: Error & { code?: string; constraint?: string }): never {
  if (error.code === REQUIREMENT_FAILED) throw new Refused(error.message as Refusal);
  if (error.code === DEADLOCK || RACED_FOR.includes(error.constraint ?? "")) throw new Refused("stale task");
  throw error;
}

function writeTask(session: Session, { read, task: { actions: _, ...task } }: TaskWrite): Write {
  if (!read) return { statement: session.insert(tasks).values(task) };
  const changed = Object.entries(task).filter(([field, value]) => value !== read[field as keyof typeof read]);
  const statement = session
    .update(tasks)
    .set(Object.fromEntries(changed))
    .where(and(eq(tasks.id, task.id), eq(tasks.version, read.version)))
    .returning({ id: tasks.id });
  return { statement, orRefuse: "stale task" };
}

function writeAction(session: Session, action: Action): Write {
  return {
    statement: session.insert(actions).values(action).onConflictDoUpdate({ target: actions.id, set: action }),
  };
}

function writePause(session: Session, pause: Pause): Write {
  const statement = session
    .insert(pauses)
    .values(pause)
    .onConflictDoUpdate({
      target: [pauses.group, pauses.scope],
      set: { paused: pause.paused, saidAt: sql`greatest(pauses.said_at, excluded.said_at)` },
      // A resume never lifts a later pause, even one that committed since it was read.
      setWhere: sql`excluded.paused or excluded.said_at >= pauses.said_at`,
    });
  return { statement };
}

function writeEvents(session: Session, newEvents: NewEvent[]): Write[] {
  if (newEvents.length === 0) return [];
  const texts: (typeof eventTexts.$inferInsert)[] = [];
  const rows = newEvents.map(({ text, ...event }) => {
    if (!text) return event;
    const textId = crypto.randomUUID();
    texts.push({ id: textId, text });
    return { ...event, textId };
  });
  const writes: Write[] = [{ statement: session.insert(events).values(rows) }];
  return texts.length > 0 ? [...writes, { statement: session.insert(eventTexts).values(texts) }] : writes;
}

function writeJobs(session: Session, newJobs: NewJob[]): Write[] {
  if (newJobs.length === 0) return [];
  const rows = newJobs.map(({ delayMs = 0, ...job }) => ({
    ...job,
    dueAt: sql`${NOW} + ${delayMs} * interval '1 millisecond'`,
  }));
  // Updating the waiting twin locks it, so no lane can claim it and read what this commit is replacing.
  const statement = session
    .insert(jobs)
    .values(rows)
    .onConflictDoUpdate({ target: jobs.key, set: { priority: sql`excluded.priority` } });
  return [{ statement }];
}

/** A resume adds no job, yet the queues that it frees need waking. */
function resumedQueues(changed: Pause[]): SQL {
  const scopes = changed.filter(({ paused }) => !paused).map(({ scope }) => scope);
  if (scopes.length === 0) return sql`null`;
  const inScope = scopes.includes(EVERYONE)
    ? sql`work->>'agent' is not null`
    : sql`work->>'agent' in ${scopes}`;
  return sql`array(select distinct queue from agent_os.jobs where ${inScope})`;
}
