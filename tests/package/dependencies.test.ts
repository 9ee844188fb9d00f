import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { installedDependencies } from "../../scripts/package/dependencies.ts";

test.each([
  ["a range", { tool: "^2.0.0" }, {}, "--save-exact tool@2.0.0"],
  ["a workspace that has moved on", { tool: "2.0.0" }, { version: "3.0.0" }, "packages/a runs 3.0.0"],
  ["a library that no workspace uses", { other: "1.0.0" }, {}, "No workspace uses other"],
])("the build refuses %s", async (_, dependencies, nested, cause) => {
  const root = await mkdtemp(join(tmpdir(), "agent-os-pins-"));
  onTestFinished(() => rm(root, { recursive: true }));
  const packages = {
    "packages/a": { dependencies: { tool: "*" } },
    "node_modules/tool": { version: "2.0.0" },
    ...(nested.version && { "packages/a/node_modules/tool": nested }),
  };
  await writeFile(join(root, "package.json"), JSON.stringify({ dependencies }));
  await writeFile(join(root, "package-lock.json"), JSON.stringify({ packages }));
  expect(() => installedDependencies(root)).toThrow(cause);
});
