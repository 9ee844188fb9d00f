import { randomInt } from "node:crypto";
import { startPostgresServer } from "../../scripts/servers.ts";
import { LARGE, seedLargeCompany } from "../large-company.ts";
import { medianMs, percentile, range, timed } from "../measure.ts";
import { type Product, startProduct } from "../product.ts";
import { zipfWriter } from "../recall-seed.ts";
import { AGENTS, replyLatencies, warmUp } from "../subject.ts";
import { printTable } from "../table.ts";
import { PROGRAMS, ROUTES, SAYINGS, type Saying, type Supplies } from "./features.ts";
import { cli, INTERFACES, node } from "./interfaces.ts";

const REPEATS = 7;
/** Starting Node is most of a program's time, and varies little. */
const PROGRAM_REPEATS = 3;

interface Timings {
  sayings: Record<string, number[]>;
  others: Record<string, number>;
}

/** Every feature through every interface, on a new company and a large one, in words drawn afresh for each run. */
export async function featuresSuite(): Promise<void> {
  const seed = randomInt(1, 1e9);
  const small = await timeCompany(seed, false);
  const large = await timeCompany(seed, true);
  const headings = ["new", "large"].flatMap((size) =>
    Object.keys(INTERFACES).map((name) => `${name}, ${size}`),
  );
  printTable(
    [`Median (ms), seed ${seed}`, ...headings],
    SAYINGS.map(({ name }) => [
      `\`${name}\``,
      ...(small.sayings[name] ?? []),
      ...(large.sayings[name] ?? []),
    ]),
  );
  printTable(
    ["Median (ms)", "New", "Large"],
    Object.entries(small.others).map(([name, ms]) => [name, ms, large.others[name] ?? ""]),
  );
}

async function timeCompany(seed: number, isLarge: boolean): Promise<Timings> {
  const agents = isLarge ? LARGE.agents : AGENTS;
  await using server = await startPostgresServer();
  await using product = await startProduct(server.url, { tickEveryMs: null, agents });
  if (isLarge) await seedLargeCompany(product);
  const write = zipfWriter(seed);
  const supplies = {
    api: product.api,
    words: (amount: number) => write(amount, amount),
    agent: () => `agent-${randomInt(agents)}`,
  };
  await warmUp(product);
  const others = await timeOthers(product, supplies);
  const sayings: Timings["sayings"] = {};
  for (const saying of SAYINGS) sayings[saying.name] = await timeSaying(product, supplies, saying);
  return { sayings, others };
}

async function timeSaying(product: Product, supplies: Supplies, saying: Saying): Promise<number[]> {
  const medians: number[] = [];
  for (const [name, say] of Object.entries(INTERFACES)) {
    const samples: number[] = [];
    for (const _ of range(name === "CLI" ? PROGRAM_REPEATS : REPEATS)) {
      const text = await saying.text(supplies);
      await product.settled();
      samples.push(
        await timed(async () => {
          const reply = await say(product, text);
          if (!saying.answer.test(reply)) throw new Error(`${name} answered "${text}" with: ${reply}`);
        }),
      );
    }
    medians.push(percentile(samples, 0.5));
  }
  return medians;
}

/** Each group is led by its baseline. */
async function timeOthers(product: Product, supplies: Supplies): Promise<Timings["others"]> {
  const { api, dir, url, stack } = product;
  const times: Timings["others"] = {
    "Reply to first model request": percentile((await replyLatencies(product)).started, 0.5),
    "A tick": await medianMs(REPEATS, stack.tick),
  };
  await product.settled();
  times["`GET /health` (baseline)"] = await medianMs(REPEATS, async () =>
    (await fetch(`${url}/health`)).text(),
  );
  for (const [name, request] of Object.entries(ROUTES)) {
    await product.settled();
    times[`\`${name}\``] = await medianMs(REPEATS, () => api(...request(supplies)));
  }
  times["Node, doing nothing (baseline)"] = await medianMs(PROGRAM_REPEATS, () => node("--eval", ""));
  for (const [name, args] of Object.entries(PROGRAMS))
    times[`\`agent-os ${name}\``] = await medianMs(PROGRAM_REPEATS, () => cli(...args(supplies, dir)));
  return times;
}
