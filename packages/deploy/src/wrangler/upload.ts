import { type ChildProcess, execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { wranglerLaunch } from "@agent-os/local/workers";
import { Problem } from "../problem.ts";
import type { CloudflareSettings } from "../services/cloudflare.ts";

const UPLOAD_TIMEOUT_MS = 10 * 60_000;
const VERSION = /"type":"deploy".*"version_id":"[^"]+"/;

export interface Upload {
  /** A scratch folder that git ignores. It holds the secrets while wrangler runs. */
  home: string;
  script: string;
  config: object;
  secrets: Record<string, string>;
}

/** Code and secrets go up as one version, so a Worker never runs with the other release's. */
export async function upload(
  settings: CloudflareSettings,
  { home, script, config, secrets }: Upload,
): Promise<void> {
  let wrangler: ChildProcess | undefined;
  const clear = (): void => rmSync(home, { recursive: true, force: true });
  const stop = (): void => {
    // Given time to end by itself, it would write to the folder again.
    wrangler?.kill("SIGKILL");
    clear();
  };
  clear();
  process.once("exit", stop);
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    await writeFile(join(home, "wrangler.json"), JSON.stringify(config));
    const args = ["deploy", "--config", "wrangler.json"];
    if (Object.keys(secrets).length > 0) {
      await writeFile(join(home, "secrets.json"), JSON.stringify(secrets), { mode: 0o600 });
      args.push("--secrets-file", "secrets.json");
    }
    const launch = await wranglerLaunch(home);
    const { CLOUDFLARE_API_TOKEN, CLOUDFLARE_ACCOUNT_ID, CLOUDFLARE_API_BASE_URL } = settings;
    const record = join(home, "output.jsonl");
    const credentials = { CLOUDFLARE_API_TOKEN, CLOUDFLARE_ACCOUNT_ID, CLOUDFLARE_API_BASE_URL };
    const env = { ...launch.env, ...credentials, WRANGLER_OUTPUT_FILE_PATH: record };
    const options = { env, cwd: home, timeout: UPLOAD_TIMEOUT_MS };
    // As with fork(), Node's own flags carry over.
    const running = promisify(execFile)(
      process.execPath,
      [...process.execArgv, launch.script, ...args],
      options,
    );
    wrangler = running.child;
    const output = await running.catch((error) => Promise.reject(notDeployed(script, error)));
    // Wrangler exits with 0 when it declines to overwrite something.
    if (!VERSION.test(await readFile(record, "utf8").catch(() => ""))) throw notDeployed(script, output);
  } finally {
    process.off("exit", stop);
    clear();
  }
}

function notDeployed(script: string, { stdout, stderr }: { stdout?: string; stderr?: string }): Problem {
  const said = stripVTControlCharacters(stderr?.trim() || stdout?.trim() || "It was stopped.");
  return new Problem(
    `Wrangler did not deploy ${script}:\n\n${said}`,
    "Fix that, and run `agent-os deploy` again. The Workers that are live keep running.",
  );
}
