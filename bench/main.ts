import { cpus } from "node:os";
import { backupSuite } from "./backup.ts";
import { costSuite } from "./cost/suite.ts";
import { digestSuite } from "./digest.ts";
import { timeGate } from "./gate.ts";
import { healthSuite } from "./health.ts";
import { locomoSuite, promptSuite, scaleSuite } from "./memory-suite.ts";
import { rollbackSuite } from "./rollback.ts";
import { speedSuite } from "./speed-suite.ts";
import { printTable, verdict } from "./table.ts";
import { tickSuite } from "./tick.ts";

// docs/performance.md gives the method and the current figures.

function gateSuite(): void {
  const [few, many] = [timeGate(10), timeGate(1_000)];
  printTable(
    ["", "10 rules", "1,000 rules", "Target"],
    [["The gate's verdict (ms of CPU)", few, many, verdict(many, { atMost: 2 })]],
  );
}

const SUITES: Record<string, () => Promise<void> | void> = {
  speed: speedSuite,
  prompt: promptSuite,
  scale: scaleSuite,
  tick: tickSuite,
  gate: gateSuite,
  rollback: rollbackSuite,
  digest: digestSuite,
  health: healthSuite,
  backup: backupSuite,
  cost: costSuite,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const unknown = names.find((name) => !SUITES[name] && !name.endsWith(".json"));
if (unknown)
  throw new Error(
    `There is no suite ${unknown}. Name ${Object.keys(SUITES).join(", ")} or a LoCoMo .json file.`,
  );

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}. Each suite may take minutes.\n`,
);
for (const name of names) await (SUITES[name] ?? (() => locomoSuite(name)))();
