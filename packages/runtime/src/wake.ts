import { staffingOf } from "@agent-os/core";
import { type Database, openDatabase } from "@agent-os/plane";
import { logError } from "./log.ts";

/** One seat of one queue. */
export interface Seat {
  queue: string;
  number: number;
}

interface Wakeable extends Rpc.DurableObjectBranded {
  wake(seat: Seat): Promise<void>;
}

/** The bindings that every Worker has. A Worker cannot wake the lanes of one deployed after it. */
export interface PlaneBindings {
  HYPERDRIVE: Hyperdrive;
  RUNNER_LANES?: DurableObjectNamespace<Wakeable>;
  BROADCASTER_LANES: DurableObjectNamespace<Wakeable>;
  /** The region of the database. A lane stays wherever it is first created. */
  LOCATION_HINT?: DurableObjectLocationHint;
}

export function nameOfSeat({ queue, number }: Seat): string {
  return `${queue}#${number}`;
}

/** A hint and no more: the job is already committed, and the tick finds it if this is lost. */
export async function wakeSeat(env: PlaneBindings, seat: Seat): Promise<void> {
  const { worker, seats } = staffingOf(seat.queue);
  const lanes = worker === "runner" ? env.RUNNER_LANES : env.BROADCASTER_LANES;
  if (!lanes || seat.number >= seats) return;
  try {
    await lanes.getByName(nameOfSeat(seat), { locationHint: env.LOCATION_HINT }).wake(seat);
  } catch (error) {
    logError("wake.lost", error, { queue: seat.queue });
  }
}

/** A database whose commits wake the lanes that they give work to. */
export function connect(env: PlaneBindings, context: Pick<ExecutionContext, "waitUntil">): Database {
  return openDatabase(env.HYPERDRIVE.connectionString, (queues) => {
    context.waitUntil(Promise.all(queues.map((queue) => wakeSeat(env, { queue, number: 0 }))));
  });
}
