import { replay } from "@agent-os/core";
import { listTasks, readEvents } from "@agent-os/plane";
import { vacuumChurnedTables } from "@agent-os/plane/owner";
import { getTableConfig } from "drizzle-orm/pg-core";
import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import * as schema from "../packages/plane/src/schema/index.ts";
import { SERVER_URL } from "./support/company.ts";
import { sharedCompany } from "./support/shared-company.ts";
import { envelope, postSigned, replyEvent } from "./support/slack-requests.ts";

let workerUrl = "";
let worker = null;
const company = sharedCompany({
  async connectThrough(url) {
    workerUrl = url;
    return url;
  },
});
beforeAll(() => {
  worker = new pg.Pool({ connectionString: workerUrl, max: 12 });
});
afterAll(() => worker.end());

test.each([
  "update agent_os.events set type = 'x'",
  "delete from agent_os.events",
  "truncate agent_os.events",
])("%s is refused, even for the owner", async (statement) => {
  await expect(company.sql(statement)).rejects.toThrow("append-only");
  await expect(worker.query(statement)).rejects.toThrow("permission denied");
});

test.each([
  "update agent_os.clock set ahead_by = '1 day'",
  "alter table agent_os.events disable trigger append_only",
  "delete from agent_os.tasks",
  "update agent_os.event_texts set text = '{}'",
])("the Workers' role may not %s", async (statement) => {
  await expect(worker.query(statement)).rejects.toThrow(/permission denied|must be owner/);
});

test("every table has row-level security, and none is in a schema that the Data API serves", async () => {
  const tables = await company.sql(
    "select schemaname, rowsecurity from pg_tables where schemaname in ('public', 'agent_os')",
  );
  expect(tables.length).toBeGreaterThan(10);
  expect(tables).toEqual(tables.map(() => ({ schemaname: "agent_os", rowsecurity: true })));
});

test("the Drizzle schema has the columns that the migrations make", async () => {
  const declared = Object.values(schema)
    .map(getTableConfig)
    .flatMap(({ name, columns }) => columns.map((column) => `${name}.${column.name}`));
  const made = await company.sql(`
    select table_name || '.' || column_name as name from information_schema.columns
    join information_schema.tables using (table_schema, table_name)
    where table_schema = 'agent_os' and table_type = 'BASE TABLE' and table_name not in ('clock', 'embeddings')`);
  expect(declared.sort()).toEqual(made.map(({ name }) => name).sort());
});

test("concurrent clients each get their own answers", async () => {
  const numbers = Array.from({ length: 720 }, (_, index) => index);
  const ask = async (n) =>
    (await worker.query(`select $1::integer * ${n % 7} as answer`, [n])).rows[0].answer;
  expect(await Promise.all(numbers.map(ask))).toEqual(numbers.map((n) => n * (n % 7)));
});

test("a named statement outlives a failed transaction, and a value that could not be sent", async () => {
  const divide = (session, value) =>
    session.query({ name: "divide", text: "select 2 / $1::integer as share", values: [value] });
  const client = await worker.connect();
  await client.query("begin");
  await expect(divide(client, 0)).rejects.toThrow("division by zero");
  await expect(client.query({ name: "next", text: "select 1" })).rejects.toThrow("aborted");
  await client.query("rollback");
  await expect(client.query({ name: "wrong", text: "selekt" })).rejects.toThrow("syntax error");
  await expect(divide(client, { amount: 1n })).rejects.toThrow("BigInt");
  await client.query("select 1");
  client.release(true);
  expect((await divide(worker, 2)).rows).toEqual([{ share: 1 }]);
});

test("a client that vanishes inside a transaction leaves nothing and blocks nobody", async () => {
  const client = await worker.connect();
  await client.query("begin; update agent_os.company set name = 'Uncommitted'");
  client.release(true);
  expect(await company.sql("select name from agent_os.company")).not.toEqual([{ name: "Uncommitted" }]);
});

test.skipIf(SERVER_URL)("the embedded database gives back the room of finished jobs", async () => {
  const size = async () =>
    Number((await company.sql("select pg_relation_size('agent_os.jobs') as size"))[0].size);
  await company.settle();
  await company.sql(`
    insert into agent_os.jobs (queue, priority, work, due_at) select 'none', 3, '{}', now() from generate_series(1, 2000);
    delete from agent_os.jobs where queue = 'none';
    select pg_stat_force_next_flush()`);
  const swollen = await size();
  await vacuumChurnedTables(company.owner);
  expect(await size()).toBeLessThan(swollen / 4);
});

test.runIf(SERVER_URL)("a reader that tails the log misses no event that commits late", async () => {
  const insert =
    "insert into agent_os.events (version, at, type, actor, cause) values (1, now(), $1, 'plane', 'test')";
  const slow = await worker.connect();
  await slow.query("begin");
  await slow.query(insert, ["test.slow"]);
  await worker.query(insert, ["test.quick"]);
  const first = await company.api("/events?limit=1000");
  await slow.query("commit");
  slow.release();
  const rest = async () => (await company.api(`/events?after=${first.next}`)).events.map(({ type }) => type);
  await expect.poll(rest).toEqual(expect.arrayContaining(["test.slow", "test.quick"]));
});

test("while the database refuses the commit, Slack gets a 5xx, and its retry then acts", async () => {
  const task = await company.createTask({ status: "proposed", assignee: "kai" });
  const payload = envelope(company, replyEvent(task, "no, a private reason"));
  await company.sql("revoke insert on agent_os.events from agent_os_worker");
  const refused = await postSigned(company, payload);
  await company.sql("grant insert on agent_os.events to agent_os_worker");
  expect(refused.status).toBe(503);
  expect(await company.task(task.id)).toMatchObject({ status: "proposed" });
  expect(company.logs.join()).not.toContain("private reason");
  expect((await postSigned(company, payload)).status).toBe(200);
  expect(await company.task(task.id)).toMatchObject({ status: "rejected" });
});

test("replaying the log rebuilds every task", async () => {
  for (const text of ["yes", "p1", "tomorrow"])
    await company.command(text, await company.createTask({ status: "proposed", assignee: "kai" }));
  await company.settle();
  const { session } = company.owner;
  const tasks = (await listTasks(session, { openOnly: false, limit: 1000 })).toReversed();
  const logs = await Promise.all(tasks.map(({ id }) => readEvents(session, { task: id, limit: 1000 })));
  expect(tasks.length).toBeGreaterThan(3);
  expect(replay(logs.flatMap(({ events }) => events))).toEqual(tasks);
});
