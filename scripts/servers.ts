import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

// Real servers for CI and the benchmark, each in a scratch folder and on loopback only.

export interface Server extends AsyncDisposable {
  url: string;
  /** Kills it and its children with SIGKILL, and starts it again once `meanwhile` is done. */
  crash(meanwhile: () => Promise<void>): Promise<void>;
}

const POSTGRES_HOME = join(tmpdir(), "agent-os-postgres-17-pgvector");
/** Neither server will run as root. */
const RUN_AS = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};

export function postgresProgram(name: string): string {
  return join(POSTGRES_HOME, "bin", name);
}

/** `settings` are written as "name=value". */
export async function startPostgresServer(settings: string[] = []): Promise<Server> {
  if (!existsSync(postgresProgram("postgres"))) {
    const args = [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      POSTGRES_HOME,
      "--channel",
      "conda-forge",
      "postgresql=17",
      "pgvector",
    ];
    await finished(
      spawn("micromamba", args, { stdio: "inherit" }),
      "Install micromamba, which fetches Postgres 17.",
    );
  }
  const folder = scratchFolder();
  const data = join(folder, "data");
  writeFileSync(join(folder, "password"), "dummy");
  const setup = [
    "--username=postgres",
    `--pwfile=${folder}/password`,
    "--auth=scram-sha-256",
    "--encoding=UTF8",
  ];
  execFileSync(postgresProgram("initdb"), [...setup, "--locale=C.UTF-8", "--no-sync", data], {
    ...RUN_AS,
    cwd: folder,
  });
  const port = await freePort();
  const args = ["-D", data, "-p", `${port}`, "-h", "127.0.0.1", "-k", folder];
  args.push(...["max_connections=200", ...settings].flatMap((setting) => ["-c", setting]));
  return serve(
    folder,
    postgresProgram("postgres"),
    args,
    `postgres://postgres:dummy@127.0.0.1:${port}/postgres`,
  );
}

async function serve(folder: string, program: string, args: string[], url: string): Promise<Server> {
  let child: ChildProcess;
  let exited: Promise<void>;
  async function start(): Promise<void> {
    child = spawn(program, args, { ...RUN_AS, cwd: folder, stdio: "ignore" });
    exited = finished(child, `Install ${program}, and check that it can run.`);
    await Promise.race([exited, untilAnswering(url)]);
  }
  const stop = (): boolean => child.kill("SIGQUIT");
  process.once("exit", stop);
  await start();
  return {
    url,
    async crash(meanwhile) {
      killWithChildren(child);
      await exited.catch(() => {});
      await meanwhile();
      await start();
    },
    async [Symbol.asyncDispose]() {
      stop();
      process.off("exit", stop);
      await exited.catch(() => {});
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Each of Postgres's children leads a process group of its own. A stopped parent neither forks nor reaps, so their ids hold. */
function killWithChildren(parent: ChildProcess): void {
  parent.kill("SIGSTOP");
  const { stdout, error } = spawnSync("pgrep", ["-P", `${parent.pid}`], { encoding: "utf8" });
  for (const pid of stdout?.match(/\d+/g) ?? []) process.kill(Number(pid), "SIGKILL");
  parent.kill("SIGKILL");
  if (error) throw new Error("Install procps, whose pgrep finds a server's children.");
}

async function finished(child: ChildProcess, advice: string): Promise<void> {
  const [code] = await once(child, "exit").catch(() => ["nothing"]);
  if (code !== 0) throw new Error(`${child.spawnfile} exited with ${code}. ${advice}`);
}

async function untilAnswering(url: string): Promise<void> {
  for (let tries = 200; ; tries--) {
    const client = new pg.Client(url);
    try {
      await client.connect();
      return await client.end();
    } catch (error) {
      if (tries === 0) throw error;
      await sleep(100);
    }
  }
}

function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "agent-os-server-"));
  chmodSync(folder, 0o777);
  return folder;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
