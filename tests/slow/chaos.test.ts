import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BUGS, planted } from "../../chaos/bugs.ts";
import { CHECKS } from "../../chaos/checker/index.ts";
import { report } from "../../chaos/report.ts";
import { runChaos } from "../../chaos/run.ts";

test("a short seeded run under every fault passes every check", async () => {
  const outcome = await runChaos({ seed: 1, commands: 300 });
  expect(Object.values(outcome.findings).flat(), report(outcome)).toEqual([]);

  // A run in which nothing happened would pass too.
  const { restarts, emails, modelCalls, events } = outcome.evidence;
  expect(new Set(restarts.map(({ fault }) => fault)).size).toBe(4);
  expect(outcome.struck.size).toBeGreaterThan(15);
  expect(modelCalls.length).toBeGreaterThan(50);
  expect(emails).not.toEqual([]);
  expect(events.map(({ type }) => type)).toContain("run.held");
});

test.concurrent.for(Object.entries(BUGS))(
  "the checker catches a product that %s",
  async ([, bug], { expect }) => {
    const outcome = await runChaos({ ...bug.run, seed: 1, bug });
    expect(outcome.findings[bug.caughtBy], report(outcome)).not.toEqual([]);
  },
);

test("every check has a planted bug", () => {
  expect(new Set(Object.values(BUGS).map(({ caughtBy }) => caughtBy))).toEqual(new Set(Object.keys(CHECKS)));
});

test("a bug whose code has moved is refused", () => {
  expect(() => planted(BUGS["reposts-blindly"], "const other = 1;")).toThrow("matches 0 places");
});

test("the checker imports nothing of the product", () => {
  const sources = globSync("chaos/checker/*.ts").map((path) => readFileSync(path, "utf8"));
  const imported = sources.flatMap((source) =>
    Array.from(source.matchAll(/ from "([^"]+)"/g), ([, name]) => name),
  );
  expect(new Set(imported.filter((name) => !/^(\.\/|node:)/.test(name)))).toEqual(new Set(["pg", "zod"]));
});
