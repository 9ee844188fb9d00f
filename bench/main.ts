import { cpus } from "node:os";
import { startPostgresServer } from "../scripts/servers.ts";
import { startFloor } from "./floor.ts";
import { timeInterfaces } from "./interfaces.ts";
import { startProduct } from "./product.ts";
import { type Figures, measure } from "./subject.ts";

// docs/performance.md gives the method and the current figures.

const ROWS: { name: string; figure: keyof Figures; atMost?: number; atLeast?: number }[] = [
  { name: "Reply to first model request, p50 (ms)", figure: "latencyP50", atMost: 7 },
  { name: "Reply to first model request, p95 (ms)", figure: "latencyP95" },
  { name: "Replies acknowledged a second, 32 clients", figure: "acknowledgedPerSecond", atLeast: 1 / 5 },
  { name: "Tasks finished a second, 10 agents", figure: "finishedPerSecond", atLeast: 1 / 20 },
];

async function measureFloor(databaseUrl: string): Promise<Figures & { emptyJobs: number }> {
  await using floor = await startFloor(databaseUrl);
  return { ...(await measure(floor)), emptyJobs: await floor.emptyJobsPerSecond() };
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}. This takes a few minutes.\n`);
await using server = await startPostgresServer();
const floor = await measureFloor(server.url);
await using product = await startProduct(server.url);
const whenNew = await timeInterfaces(product);
const ours = await measure(product);
const whenUsed = await timeInterfaces(product);

console.log("| | Agent OS | Floor | Ratio | Target |\n|---|---|---|---|---|");
for (const { name, figure, atMost, atLeast } of ROWS) {
  const ratio = ours[figure] / floor[figure];
  const verdict = ratio <= (atMost ?? ratio) && ratio >= (atLeast ?? ratio) ? "met" : "MISSED";
  const target = atMost ? `≤ ${atMost}×, ${verdict}` : atLeast ? `≥ ${atLeast}×, ${verdict}` : "";
  console.log(
    `| ${name} | ${ours[figure].toFixed(1)} | ${floor[figure].toFixed(1)} | ${ratio.toFixed(3)}× | ${target} |`,
  );
}
console.log(
  `\nWith no model call at all, the floor finishes ${floor.emptyJobs.toFixed(0)} empty jobs a second.`,
);
console.log("\n| Median (ms) | New company | After the runs above |\n|---|---|---|");
for (const [name, median] of Object.entries(whenNew)) {
  console.log(`| ${name} | ${median.toFixed(1)} | ${whenUsed[name]?.toFixed(1)} |`);
}
