import { startPostgresServer } from "../scripts/servers.ts";
import { startFloor } from "./floor.ts";
import { startProduct } from "./product.ts";
import { type Figures, measure } from "./subject.ts";
import { printTable, type Target, verdict } from "./table.ts";

const ROWS: [name: string, figure: keyof Figures, target: Target][] = [
  ["Reply to first model request, p50 (ms)", "latencyP50", { atMost: 5 }],
  ["Reply to first model request, p95 (ms)", "latencyP95", {}],
  ["Replies acknowledged a second, 32 clients", "acknowledgedPerSecond", { atLeast: 0.3 }],
  ["Tasks finished a second, 10 agents", "finishedPerSecond", { atLeast: 0.077 }],
];

async function measureFloor(databaseUrl: string): Promise<Figures & { emptyJobs: number }> {
  await using floor = await startFloor(databaseUrl);
  return { ...(await measure(floor)), emptyJobs: await floor.emptyJobsPerSecond() };
}

export async function speedSuite(): Promise<void> {
  await using server = await startPostgresServer();
  const floor = await measureFloor(server.url);
  await using product = await startProduct(server.url);
  const ours = await measure(product);

  const rows = ROWS.map(([name, figure, target]) => {
    const ratio = ours[figure] / floor[figure];
    return [name, ours[figure], floor[figure], ratio, verdict(ratio, target, "×")];
  });
  const empty = [
    "The same, against jobs that do nothing",
    ours.finishedPerSecond,
    floor.emptyJobs,
    ours.finishedPerSecond / floor.emptyJobs,
    "",
  ];
  printTable(["", "Agent OS", "Floor", "Ratio", "Target"], [...rows, empty]);
}
