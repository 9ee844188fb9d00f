import { startPostgresServer } from "../scripts/servers.ts";
import { type WireTap, wireTap } from "../scripts/wire-tap.ts";
import { startFloor } from "./floor.ts";
import { percentile } from "./measure.ts";
import { startProduct } from "./product.ts";
import { replyLatencies, type Subject, warmUp } from "./subject.ts";
import { printTable } from "./table.ts";

/** As between an edge and a distant region. */
const ROUND_TRIP_MS = 20;

async function latenciesOf(subject: Subject, tap: WireTap): Promise<number[]> {
  await warmUp(subject);
  tap.delayMs = ROUND_TRIP_MS;
  const { acknowledged, started } = await replyLatencies(subject);
  return [percentile(acknowledged, 0.5), percentile(started, 0.5), percentile(started, 0.95)];
}

export async function distanceSuite(): Promise<void> {
  await using server = await startPostgresServer();
  async function ofFloor(): Promise<number[]> {
    using tap = wireTap();
    await using floor = await startFloor(server.url, await tap.through(server.url));
    return await latenciesOf(floor, tap);
  }
  const floor = await ofFloor();
  using tap = wireTap();
  await using product = await startProduct(server.url, { connectThrough: tap.through });
  const ours = await latenciesOf(product, tap);
  const names = ["Reply acknowledged, p50", "Reply to first model request, p50", "The same, p95"];
  printTable(
    [`${ROUND_TRIP_MS} ms from the database (ms)`, "Agent OS", "Floor", "Ratio"],
    names.map((name, row) => {
      const [own = 0, least = 0] = [ours[row], floor[row]];
      return [name, own, least, own / least];
    }),
  );
}
