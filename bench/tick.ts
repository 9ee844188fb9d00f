import { startPostgresServer } from "../scripts/servers.ts";
import { wireTap } from "../scripts/wire-tap.ts";
import { medianMs, percentile, range, timed } from "./measure.ts";
import { type Product, startProduct } from "./product.ts";
import { printTable, verdict } from "./table.ts";

const SCHEDULES = 5_000;
const TICKS = 30;

/** An idle tick: every statement that it causes, its lanes' included, and the time to its own end. */
export async function tickSuite(): Promise<void> {
  await using server = await startPostgresServer();
  using tap = wireTap();
  await using product = await startProduct(server.url, { tickEveryMs: null, connectThrough: tap.through });
  const { pool } = product.stack.owner;

  async function measure(): Promise<[statements: number, ms: number]> {
    await tickUntilIdle(product);
    const [counts, times]: [number[], number[]] = [[], []];
    for (const _ of range(TICKS)) {
      const before = tap.statements;
      times.push(await timed(product.stack.tick));
      await product.settled();
      counts.push(tap.statements - before);
    }
    return [percentile(counts, 0.5), percentile(times, 0.5)];
  }

  const few = await measure();
  await pool.query(
    `insert into agent_os.schedules (owner, name, timing, duty, next_at)
    select 'agent-0', 'Job ' || n, timing, duty, agent_os.now() + interval '1 day'
    from generate_series(1, ${SCHEDULES}) n, (select timing, duty from agent_os.schedules limit 1) model; analyze`,
  );
  const many = await measure();
  const bareMs = await medianMs(TICKS, () => pool.query("update agent_os.company set name = name"));
  printTable(
    ["An idle tick, median", "New company", `${SCHEDULES} schedules`, "Baseline or target"],
    [
      ["Statements", few[0], many[0], verdict(Math.max(few[0], many[0]), { atMost: 3 })],
      ["Time (ms)", few[1], many[1], `one bare update: ${bareMs.toFixed(1)}`],
    ],
  );
}

async function tickUntilIdle({ stack, settled }: Product): Promise<void> {
  for (const _ of range(3)) await stack.tick().then(settled);
}
