import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgresServer } from "./servers.ts";

// Races between connections show only on a real server.
await using server = await startPostgresServer();
const env = { ...process.env, TEST_DATABASE_URL: server.url };
const tests = spawn("vitest", ["run", "--project", "database", ...process.argv.slice(2)], {
  env,
  stdio: "inherit",
});
const [code] = await once(tests, "exit");
process.exitCode = code ?? 1;
