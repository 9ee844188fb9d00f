import { startPostgresServer } from "../scripts/servers.ts";
import { startFloor } from "./floor.ts";
import { percentile, range } from "./measure.ts";
import { startProduct } from "./product.ts";
import { type Figures, measure } from "./subject.ts";
import { formatted, printTable, type Target, verdict } from "./table.ts";

/** The floor alone can differ by half from one round to the next. */
const ROUNDS = 3;

const ROWS: [name: string, figure: keyof Figures, ratio: Target, absolute: Target][] = [
  ["Reply to first model request, p50 (ms)", "latencyP50", { atMost: 5 }, { atMost: 30 }],
  ["The same, p95", "latencyP95", {}, {}],
  ["Replies acknowledged a second, 32 clients", "acknowledgedPerSecond", { atLeast: 0.3 }, { atLeast: 220 }],
  ["Tasks finished a second, 10 agents", "finishedPerSecond", { atLeast: 0.077 }, { atLeast: 35 }],
];

interface Round {
  ours: Figures;
  floor: Figures;
  emptyJobs: number;
}

async function measureFloor(databaseUrl: string): Promise<Omit<Round, "ours">> {
  await using floor = await startFloor(databaseUrl);
  return { floor: await measure(floor), emptyJobs: await floor.emptyJobsPerSecond() };
}

async function measureRound(): Promise<Round> {
  await using server = await startPostgresServer();
  const baseline = await measureFloor(server.url);
  await using product = await startProduct(server.url);
  return { ...baseline, ours: await measure(product) };
}

function row(name: string, ours: number[], floor: number[], ratio: Target, absolute: Target): string[] {
  const ratios = ours.map((figure, round) => figure / (floor[round] ?? Number.NaN));
  const verdicts = [verdict(percentile(ratios, 0.5), ratio, "×"), verdict(percentile(ours, 0.5), absolute)];
  return [name, ...[ours, floor, ratios].map((figures) => figures.map(formatted).join("; ")), ...verdicts];
}

export async function speedSuite(): Promise<void> {
  const rounds: Round[] = [];
  for (const _ of range(ROUNDS)) rounds.push(await measureRound());
  const of = (side: "ours" | "floor", figure: keyof Figures): number[] =>
    rounds.map((round) => round[side][figure]);
  const emptyJobs = rounds.map((round) => round.emptyJobs);
  printTable(
    ["Each round", "Agent OS", "Floor", "Ratio", "Median ratio", "Median figure"],
    [
      ...ROWS.map(([name, figure, ...targets]) =>
        row(name, of("ours", figure), of("floor", figure), ...targets),
      ),
      row("The same, against jobs that do nothing", of("ours", "finishedPerSecond"), emptyJobs, {}, {}),
    ],
  );
}
