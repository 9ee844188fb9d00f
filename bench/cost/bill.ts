import { costInMicrodollars, MODELS, NO_USAGE } from "@agent-os/core";
import { printTable, verdict } from "../table.ts";
import type { Usage } from "./meter.ts";

export interface Measured {
  task: Usage;
  idleDay: Usage;
  kilobytes: { fresh: number; kept: number };
  /** Of one task's model calls, in all. */
  tokens: { calls: number; prompt: number; lastPrompt: number; output: number };
}

const VOLUMES = [100, 3_000, 100_000];
const DAYS = 30;

/** What stand-ins on loopback cannot show. docs/cost.md gives the reasons. */
const ASSUMED = {
  modelSeconds: 20,
  statementSeconds: 0.02,
  serviceSeconds: { task: 2, idleMinute: 0.5 },
  thinkingTokens: 500,
};
const LANE_GB = 0.128;

/** Workers Paid, in millions: what $5 includes, and the dollars for each further million. */
const RATES: [name: string, used: (usage: Usage) => number, included: number, dollars: number][] = [
  ["Worker requests", ({ requests }) => requests, 10, 0.3],
  ["CPU (ms)", ({ cpuMs }) => cpuMs, 30, 0.02],
  ["Durable Object requests", ({ laneRequests }) => laneRequests, 1, 0.15],
  ["Durable Object time (GB-s)", ({ laneMs }) => (laneMs / 1000) * LANE_GB, 0.4, 12.5],
  ["Durable Object rows written", ({ alarmWrites }) => alarmWrites, 50, 1],
];

function monthOf({ task, idleDay, tokens }: Measured, tasks: number): Usage {
  const names = Object.keys(task) as (keyof Usage)[];
  const month = Object.fromEntries(
    names.map((name) => [name, task[name] * tasks + idleDay[name] * DAYS]),
  ) as Usage;
  const { modelSeconds, statementSeconds, serviceSeconds } = ASSUMED;
  const waiting =
    tasks * (tokens.calls * modelSeconds + serviceSeconds.task) +
    DAYS * 1_440 * serviceSeconds.idleMinute +
    month.statements * statementSeconds;
  return { ...month, laneMs: month.laneMs + waiting * 1000 };
}

/** Each extra is rounded up to a whole million, which is how Durable Objects are billed. */
function workersBill(month: Usage): number {
  const extras = RATES.map(
    ([, used, included, dollars]) => Math.ceil(Math.max(used(month) / 1e6 - included, 0)) * dollars,
  );
  return extras.reduce((sum, extra) => sum + extra, 5);
}

/** Supabase's compute sizes: the most GB that each is recommended for, and its dollars beyond Pro's credit. */
const COMPUTE = [
  { gigabytes: 10, dollars: 0 },
  { gigabytes: 50, dollars: 5 },
  { gigabytes: 100, dollars: 50 },
];

/** Free while it fits, and otherwise Pro. */
function supabaseBill(storedGb: number, egressGb: number): number {
  if (storedGb <= 0.5 && egressGb <= 5) return 0;
  const compute = COMPUTE.find(({ gigabytes }) => storedGb <= gigabytes)?.dollars ?? Number.NaN;
  return 25 + compute + Math.max(storedGb - 8, 0) * 0.125 + Math.max(egressGb - 250, 0) * 0.09;
}

/** Every task starts with a cold cache, and each call reads what the one before it wrote. */
function dollarsPerTask(model: string, { calls, prompt, lastPrompt, output }: Measured["tokens"]): number {
  const thinking = calls * ASSUMED.thinkingTokens;
  const usage = {
    cacheWriteTokens: lastPrompt + thinking,
    cacheReadTokens: prompt - lastPrompt,
    outputTokens: output + thinking,
  };
  return costInMicrodollars(model, { ...NO_USAGE, ...usage }) / 1e6;
}

export function printBill(measured: Measured): void {
  const { fresh, kept } = measured.kilobytes;
  const gigabytesAfterAYear = (tasks: number): number => (tasks * (fresh + 11 * kept)) / 1e6;
  const row = (name: string, value: (month: Usage, tasks: number) => number, last: string | number = "") => [
    name,
    ...VOLUMES.map((tasks) => value(monthOf(measured, tasks), tasks)),
    last,
  ];
  printTable(
    ["Tasks a month", ...VOLUMES.map((tasks) => tasks.toLocaleString("en")), "Included"],
    [
      ...RATES.map(([name, used, included]) => row(name, used, included * 1e6)),
      row("Hyperdrive statements", ({ statements }) => statements, "No limit"),
      row(
        "Workers ($)",
        workersBill,
        `At 3,000: ${verdict(workersBill(monthOf(measured, 3_000)), { atMost: 5 })}`,
      ),
      row("Database after a year (MB)", (_, tasks) => gigabytesAfterAYear(tasks) * 1000),
      row("Database egress (GB)", ({ egress }) => egress / 1e9),
      row("Supabase in the twelfth month ($)", ({ egress }, tasks) =>
        supabaseBill(gigabytesAfterAYear(tasks), egress / 1e9),
      ),
      ...Object.entries(MODELS).map(([name, model]) =>
        row(`Model, all ${name} ($)`, (_, tasks) => tasks * dollarsPerTask(model, measured.tokens)),
      ),
    ],
  );
}
