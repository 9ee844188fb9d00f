import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { CACHE, makeOnce } from "../cache.ts";
import { BUILT, IS_INSTALLED, PRODUCT_ROOT } from "../paths.ts";

/** The router is first, which makes it the one that the port reaches. */
export const WORKERS = ["router", "runner", "broadcaster", "heartbeat"] as const;
export type WorkerName = (typeof WORKERS)[number];

/** What the local stack takes from a Worker's environment in wrangler.toml. */
const Config = z.object({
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
  const wrangler = createRequire(import.meta.url).resolve("wrangler");
  // A home of its own keeps wrangler from the user's Cloudflare login, and its banner from checking for updates.
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_HIDE_BANNER: "true",
  };
  const args = [wrangler, "deploy", "--dry-run", "--config", CONFIG, "--env", worker, "--outdir", outdir];
  await promisify(execFile)(process.execPath, args, { env, cwd: PRODUCT_ROOT });
  const { unstable_readConfig } = await import("wrangler");
  const config = Config.parse(unstable_readConfig({ config: CONFIG, env: worker }));
  await writeFile(join(outdir, "config.json"), JSON.stringify(config));
}
