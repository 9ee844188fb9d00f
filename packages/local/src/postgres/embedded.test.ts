import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { startEmbeddedPostgres } from "./embedded.ts";

test("the space of deleted rows is given back with time", async () => {
  const folder = await mkdtemp(join(tmpdir(), "agent-os-"));
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const server = await startEmbeddedPostgres(join(folder, "postgres"), "dummy");
  const client = new pg.Client(server.url);
  onTestFinished(async () => {
    await client.end();
    await server.close();
    vi.useRealTimers();
    await rm(folder, { recursive: true });
  });
  await client.connect();
  const size = async () =>
    (await client.query("select pg_relation_size('churn')::integer")).rows[0].pg_relation_size;

  await client.query("create table churn as select generate_series(1, 5000); delete from churn");
  expect(await size()).toBeGreaterThan(0);
  vi.advanceTimersToNextTimer();
  expect(await size()).toBe(0);
});
