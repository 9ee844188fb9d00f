import { setTimeout as sleep } from "node:timers/promises";
import type { Bug } from "./bugs.ts";
import type { Evidence } from "./checker/evidence.ts";
import { check, type Findings } from "./checker/index.ts";
import type { Fault } from "./faults/fault.ts";
import { FAULTS } from "./faults/index.ts";
import { gather } from "./gather.ts";
import { Random } from "./random.ts";
import { type Rig, startRig } from "./rig/index.ts";
import type { Tally } from "./tally.ts";
import { scriptAgents } from "./workload/agents.ts";
import { COMMANDS } from "./workload/commands.ts";
import { Founder } from "./workload/founder.ts";
import { settle } from "./workload/settle.ts";

export interface Plan {
  seed: number;
  commands: number;
  /** Only these kinds of command. */
  kinds?: string[];
  /** Only these faults. */
  faults?: string[];
  bug?: Bug | undefined;
  onProgress?(sent: number): void;
}

export interface Outcome {
  seconds: number;
  struck: Tally;
  evidence: Evidence;
  findings: Findings;
  log: string[];
}

const MOST_COMMANDS_A_FAULT = 25;
/** Cron fires once a minute, but this company lives a good deal faster. */
const TICK_MS = 2_000;

export async function runChaos(plan: Plan): Promise<Outcome> {
  const startedAt = Date.now();
  await using rig = await startRig(plan.bug);
  scriptAgents(rig, new Random(plan.seed, "agents"));
  const founder = new Founder(rig, new Random(plan.seed, "founder"), only(plan.kinds, COMMANDS));
  await drive(rig, founder, plan);

  rig.switches.mishaps.length = 0;
  for (const gateway of Object.values(rig.gateways)) gateway.setCalm(true);
  await settle(rig, founder);
  const evidence = await gather(rig);
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  return { seconds, struck: rig.struck, evidence, findings: check(evidence), log: rig.log };
}

async function drive(
  rig: Rig,
  founder: Founder,
  { seed, commands, faults, onProgress }: Plan,
): Promise<void> {
  const random = new Random(seed, "faults");
  const all = only(faults, FAULTS).map(([, fault]) => fault);
  // Even a short run deals every fault, and leaves commands after the last.
  const spacing = Math.max(1, Math.min(MOST_COMMANDS_A_FAULT, Math.floor(commands / (all.length + 1.5))));
  let deck: Fault[] = [];
  let underWay: Promise<void> | undefined;

  await using _ticking = keepTicking(rig);
  try {
    for (let sent = 1; sent <= commands; sent++) {
      await founder.act();
      onProgress?.(sent);
      if (sent % spacing !== 0 || commands - sent < spacing) continue;
      await underWay;
      if (deck.length === 0) deck = random.shuffled(all);
      underWay = Promise.resolve(deck.pop()?.(rig, random));
      // A failure surfaces where it is awaited.
      underWay.catch(() => {});
    }
  } finally {
    await underWay;
  }
}

function keepTicking({ stack, switches }: Rig): AsyncDisposable {
  const stop = new AbortController();
  const ticking = (async () => {
    while (await sleep(TICK_MS, true, stop).catch(() => false)) {
      // A tick is lost if workerd is down, as cron's would be.
      if (!switches.isHushed) await stack.tick().catch(() => {});
    }
  })();
  return {
    [Symbol.asyncDispose]() {
      stop.abort();
      return ticking;
    },
  };
}

function only<Entry>(names: string[] | undefined, table: Record<string, Entry>): [string, Entry][] {
  return (names ?? Object.keys(table)).map((name) => {
    const entry = table[name];
    if (!entry) throw new Error(`There is no "${name}". Use one of: ${Object.keys(table).join(", ")}.`);
    return [name, entry];
  });
}
