import { memoryLabel } from "../memory/memory.ts";
import type { KnownMemory, Trace } from "./evidence.ts";
import type { MemoryMove } from "./plan.ts";

const RETRACTED = { state: "retracted", supersededBy: null } as const;
const ACTIVE = { state: "active", supersededBy: null } as const;

/** A memory that was noted in the range is retracted, and one that was only retired in it comes back. */
export function planMemories(
  events: Trace[],
  memories: KnownMemory[],
): { moves: (MemoryMove & { task: number })[]; skipped: string[] } {
  const mentions = events.flatMap((event) =>
    (event.data.memories ?? [event.data.memory]).map((memory) => ({ memory, event })),
  );
  const histories = Map.groupBy(mentions, ({ memory }) => memory);
  const moves: (MemoryMove & { task: number })[] = [];
  const outlived = new Set<number | null>();

  for (const { id, state, supersededBy } of memories) {
    const history = (histories.get(id) ?? []).map(({ event }) => event);
    const noted = history.find(({ type }) => type === "memory.noted" || type === "memory.imported");
    const retired = history.findLast(
      ({ type, data }) => type === `memory.${state}` && (data.by ?? null) === supersededBy,
    );
    const from = { state, supersededBy };
    if (noted && (state === "active" || retired)) moves.push({ id, from, to: RETRACTED, task: noted.task });
    else if (retired) moves.push({ id, from, to: ACTIVE, task: retired.task });
    else if (noted && (state === "superseded" || state === "merged")) outlived.add(id);
  }

  // What gave way to a memory that was itself replaced later would contradict that replacement.
  const consistent = moves.filter(({ from, to }) => to === RETRACTED || !outlived.has(from.supersededBy));
  return {
    moves: possibleMoves(consistent, memories),
    skipped: [...outlived].map((id) => `${memoryLabel(id ?? 0)} was replaced later`),
  };
}

/** Leaves out a memory that has changed since, and one that would come back as a twin or against a `forget`. */
export function possibleMoves<Move extends MemoryMove>(moves: Move[], memories: KnownMemory[]): Move[] {
  const known = new Map(memories.map((memory) => [memory.id, memory]));
  const current = moves.filter(({ id, from }) => known.get(id)?.state === from.state);
  const leaving = new Set(current.filter(({ to }) => to.state !== "active").map(({ id }) => id));
  const revived = new Set<string>();
  return current.filter(({ id, to }) => {
    const memory = known.get(id);
    if (!memory || to.state !== "active") return true;
    const { twin, fingerprint, isForgotten } = memory;
    if (isForgotten || revived.has(fingerprint) || (twin !== null && !leaving.has(twin))) return false;
    revived.add(fingerprint);
    return true;
  });
}
