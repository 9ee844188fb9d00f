import { defineConfig } from "vitest/config";

const onRealParts = {
  globalSetup: "tests/support/bundle-workers.ts",
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000, interval: 25 } },
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: "unit", include: ["{packages,workers}/*/src/**/*.test.ts"], testTimeout: 30_000 } },
      { test: { name: "database", include: ["tests/*.test.ts"], ...onRealParts } },
      { test: { name: "browser", include: ["tests/browser/*.test.ts"], ...onRealParts } },
    ],
  },
});
