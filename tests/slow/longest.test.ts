import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { ROUNDS } from "../bad-input/seed.ts";
import { HEAP_MB } from "../limits/caps.ts";
import { launch } from "../support/cli.ts";

test("every parser reads the longest text, in a Worker's memory and without hanging", {
  timeout: 600_000 * ROUNDS,
}, async () => {
  const program = fileURLToPath(new URL("../bad-input/read-longest.ts", import.meta.url));
  const reader = launch(process.execPath, [`--max-old-space-size=${HEAP_MB}`, program]);
  onTestFinished(() => void reader.child.kill());
  await reader.exited;
  expect(reader.stdout.trimEnd().split("\n").at(-1), reader.stderr.slice(0, 2_000)).toBe("All were read.");
});
