import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempDisposable, readFile, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { initCompany, openCompanyData, PRODUCT_ROOT } from "@agent-os/local";
import { MIGRATIONS } from "@agent-os/local/paths";
import { migrate } from "@agent-os/plane/owner";
import { postgresProgram, startPostgresServer } from "../scripts/servers.ts";
import { range, timed } from "./measure.ts";
import { seedHistory } from "./recall-seed.ts";
import { printTable } from "./table.ts";

const SIZES = [
  { label: "100 tasks", scale: 0.001, files: 2 },
  { label: "2,000 tasks", scale: 0.02, files: 20 },
  { label: "20,000 tasks", scale: 0.2, files: 200 },
];
const FILE_BYTES = 500_000;
const SAMPLE_MS = 20;

const ADD_FILE = `
  insert into agent_os.attachments (id, task, name, media_type, bytes, path, added_by, added_at, cause, state)
  values (nextval('agent_os.attachment_ids'), 1, 'a.png', 'image/png', ${FILE_BYTES}, $1, 'plane', now(), 'seed', 'stored')`;

/** Seconds, and the peak resident megabytes that Linux reports. */
async function cost(program: string, ...args: string[]): Promise<[number, number]> {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  const said = Array.fromAsync(child.stderr);
  let peakKb = 0;
  using _ = setInterval(async () => {
    const status = await readFile(`/proc/${child.pid}/status`, "utf8").catch(() => "");
    peakKb = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? peakKb);
  }, SAMPLE_MS);
  const ms = await timed(() => once(child, "exit"));
  if (child.exitCode !== 0) throw new Error(`${program} failed: ${(await said).join("")}`);
  return [ms / 1000, peakKb / 1024];
}

function agentOs(...args: string[]): Promise<[number, number]> {
  return cost(process.execPath, join(PRODUCT_ROOT, "packages/cli/src/main.ts"), ...args);
}

async function measure({ scale, files }: (typeof SIZES)[number]): Promise<number[]> {
  await using server = await startPostgresServer();
  await using scratch = await mkdtempDisposable(join(tmpdir(), "agent-os-bench-"));
  const at = (name: string): string => join(scratch.path, name);
  const urlOf = (name: string): string => new URL(`/${name}`, server.url).href;
  for (const name of ["postgres", "restored"]) {
    await initCompany(at(name));
    await writeFile(join(at(name), ".dev.vars"), `DATABASE_URL=${urlOf(name)}\n`);
  }
  await using data = await openCompanyData(at("postgres"));
  const { pool } = data.owner;
  for (const name of ["restored", "baseline"]) await pool.query(`create database ${name}`);
  await migrate(data.owner, MIGRATIONS);
  await seedHistory(pool, scale);
  await data.bucket.ensureBucket();
  for (const index of range(files)) {
    await data.bucket.put(`tasks/1/${index}`, randomBytes(FILE_BYTES), "image/png");
    await pool.query(ADD_FILE, [`tasks/1/${index}`]);
  }

  const { rows } = await pool.query("select pg_database_size('postgres')::float8 as bytes");
  return [
    rows[0].bytes / 1e6,
    (files * FILE_BYTES) / 1e6,
    ...(await agentOs("backup", at("archive"), "--dir", at("postgres"))),
    ...(await cost(postgresProgram("pg_dump"), "--format=custom", "--file", at("dump"), server.url)),
    ...(await agentOs("restore", at("archive"), "--dir", at("restored"))),
    ...(await cost(
      postgresProgram("pg_restore"),
      "--single-transaction",
      "--dbname",
      urlOf("baseline"),
      at("dump"),
    )),
    ...(await agentOs("restore", at("archive"), "--dir", at("embedded"))),
    ...(await agentOs("backup", "--dir", at("embedded"))),
    (await stat(at("archive"))).size / 1e6,
    (await stat(at("dump"))).size / 1e6,
  ];
}

/** The commands as a founder runs them, on a Postgres 17 server unless embedded. The baseline does the tables alone. */
export async function backupSuite(): Promise<void> {
  const columns: number[][] = [];
  for (const size of SIZES) columns.push(await measure(size));
  const commands = [
    "Backup",
    "`pg_dump`",
    "Restore",
    "`pg_restore`",
    "Restore, embedded",
    "Backup, embedded",
  ];
  const labels = [
    "Database (MB)",
    "Files (MB)",
    ...commands.flatMap((command) => [`${command} (s)`, `${command}, peak memory (MB)`]),
    "Archive, with the files (MB)",
    "Dump (MB)",
  ];
  printTable(
    ["", ...SIZES.map(({ label }) => label)],
    labels.map((label, row) => [label, ...columns.map((figures) => figures[row] ?? "")]),
  );
}
