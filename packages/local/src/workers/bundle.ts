import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { CACHE, makeOnce } from "../cache.ts";
import { BUILT, IS_INSTALLED, PRODUCT_ROOT } from "../paths.ts";
import { wranglerLaunch } from "./wrangler.ts";

/** The router is first, which makes it the one that the port reaches. */
export const WORKERS = ["router", "runner", "broadcaster", "heartbeat"] as const;
export type WorkerName = (typeof WORKERS)[number];

/** What the local stack takes from a Worker's environment in wrangler.toml. */
const Config = z.object({
  /** All that the file says of it, for a deploy. */
  declared: z.record(z.string(), z.unknown()),
  name: z.string(),
  compatibility_date: z.string(),
  compatibility_flags: z.array(z.string()),
  hyperdrive: z.array(z.object({ binding: z.string() })),
  services: z
    .array(z.object({ binding: z.string(), service: z.string(), entrypoint: z.string() }))
    .default([]),
  durable_objects: z.object({
    bindings: z.array(
      z.object({ name: z.string(), class_name: z.string(), script_name: z.string().optional() }),
    ),
  }),
});

export interface Bundle {
  worker: WorkerName;
  config: z.infer<typeof Config>;
  scriptPath: string;
}

const CONFIG = join(PRODUCT_ROOT, "wrangler.toml");
const SOURCES = ["wrangler.toml", "package-lock.json", "{workers,packages}/*/src/**/*.ts"];
const NOT_IN_WORKERS = ["packages/{local,cli,deploy}/**", "**/*.test.ts"];

/** The Workers exactly as `wrangler deploy` would upload them. An installed package ships them built. */
export async function bundleWorkers(onBuild?: () => void): Promise<Bundle[]> {
  const folder = IS_INSTALLED ? join(BUILT, "workers") : await buildIfChanged(onBuild);
  return WORKERS.map((worker) => ({
    worker,
    config: Config.parse(JSON.parse(readFileSync(join(folder, worker, "config.json"), "utf8"))),
    scriptPath: join(folder, worker, "index.js"),
  }));
}

function buildIfChanged(onBuild?: () => void): Promise<string> {
  return makeOnce(join(CACHE, hashOfSources()), (draft) => {
    onBuild?.();
    return Promise.all(WORKERS.map((worker) => build(worker, draft)));
  });
}

function hashOfSources(): string {
  const hash = createHash("sha256");
  for (const path of globSync(SOURCES, { cwd: PRODUCT_ROOT, exclude: NOT_IN_WORKERS }).sort()) {
    hash.update(path).update(readFileSync(join(PRODUCT_ROOT, path)));
  }
  return hash.digest("hex").slice(0, 16);
}

async function build(worker: WorkerName, folder: string): Promise<void> {
  const outdir = join(folder, worker);
  const { script, env } = await wranglerLaunch(join(folder, `${worker}-home`));
  const args = [script, "deploy", "--dry-run", "--config", CONFIG, "--env", worker, "--outdir", outdir];
  await promisify(execFile)(process.execPath, args, { env, cwd: PRODUCT_ROOT });
  const { experimental_readRawConfig, unstable_readConfig } = await import("wrangler");
  const { env: environments, ...common } = experimental_readRawConfig({ config: CONFIG }).rawConfig;
  const declared = { ...common, ...environments?.[worker] };
  const config = Config.parse({ ...unstable_readConfig({ config: CONFIG, env: worker }), declared });
  await writeFile(join(outdir, "config.json"), JSON.stringify(config));
}
