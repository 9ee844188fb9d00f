import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import pg from "pg";
import { range } from "./measure.ts";
import { type Subject, untilNoRows } from "./subject.ts";

/** Only jobs from this channel report their start, so that reporting does not slow the rest. */
export const TIMED_CHANNEL = "CTIMED";

/** Bare Bolt and Graphile Worker in one Node process, connected straight to Postgres. */
export async function startFloor(databaseUrl: string): Promise<Subject> {
  const server = fork(join(import.meta.dirname, "floor-server.ts"), [databaseUrl]);
  const [port] = await once(server, "message");
  const pool = new pg.Pool({ connectionString: databaseUrl });
  const addJobs = `select count(*) from graphile_worker.add_jobs(array(
    select row('work', '{}', null, null, null, null, null, null)::graphile_worker.job_spec from generate_series(1, $1)))`;
  return {
    url: `http://127.0.0.1:${port}`,
    prepareThreads: async (amount, areTimed) =>
      range(amount).map((index) => ({
        team: "T1",
        channel: areTimed ? TIMED_CHANNEL : "C1",
        ts: `${index}.0`,
      })),
    nextStart: async () => (await once(server, "message"))[0],
    prepareBacklog: async (amount) => async () => void (await pool.query(addJobs, [amount])),
    drained: () => untilNoRows(pool, "select from graphile_worker.jobs"),
    async [Symbol.asyncDispose]() {
      server.disconnect();
      await pool.end();
    },
  };
}
