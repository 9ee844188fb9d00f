import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { startModelStandIn } from "@agent-os/local";
import pg from "pg";
import { now, perSecond, range } from "./measure.ts";
import { MODEL_REPLY, type Subject, untilNoRows } from "./subject.ts";

const EMPTY_JOBS = 1_000;

/** Bare Bolt and Graphile Worker in one Node process, connected straight to Postgres. */
export async function startFloor(
  databaseUrl: string,
  reachedAt: string = databaseUrl,
): Promise<Subject & { emptyJobsPerSecond(): Promise<number> }> {
  const model = await startModelStandIn({ apiKey: "dummy" });
  model.script(() => MODEL_REPLY);
  let onStart: ((at: number) => void) | undefined;
  model.onRequest(() => onStart?.(now()));
  const server = fork(join(import.meta.dirname, "floor-server.ts"), [reachedAt, model.url], { env: {} });
  const [port] = await once(server, "message");
  const pool = new pg.Pool({ connectionString: databaseUrl });
  const addJobs = `select count(*) from graphile_worker.add_jobs(array(
    select row($2::text, '{}', null, null, null, null, null, null)::graphile_worker.job_spec from generate_series(1, $1)))`;
  const settled = (): Promise<void> => untilNoRows(pool, "select from graphile_worker.jobs");
  return {
    url: `http://127.0.0.1:${port}`,
    prepareThreads: async (amount) =>
      range(amount).map((index) => ({ team: "T1", channel: "C1", ts: `${index}.0` })),
    nextStart: () =>
      new Promise((resolve) => {
        onStart = resolve;
      }),
    prepareBacklog: async (amount) => async () => void (await pool.query(addJobs, [amount, "work"])),
    settled,
    finished: settled,
    emptyJobsPerSecond: () =>
      perSecond(EMPTY_JOBS, () => pool.query(addJobs, [EMPTY_JOBS, "nothing"]).then(settled)),
    async [Symbol.asyncDispose]() {
      server.disconnect();
      await Promise.all([pool.end(), model.close()]);
    },
  };
}
