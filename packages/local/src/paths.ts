import { readFileSync } from "node:fs";
import { join } from "node:path";

/** An installed package runs from the bundle in dist/cli, and a checkout from its sources. */
export const IS_INSTALLED: boolean = !import.meta.filename.endsWith(".ts");

/** Where Agent OS itself is, with its Workers, migrations and starter company. Installed, it may be read-only. */
export const PRODUCT_ROOT: string = join(import.meta.dirname, IS_INSTALLED ? "../.." : "../../..");

/** What packing builds. */
export const BUILT: string = join(PRODUCT_ROOT, "dist");

export const MIGRATIONS: string = join(PRODUCT_ROOT, "supabase/migrations");

export function productVersion(): string {
  return JSON.parse(readFileSync(join(PRODUCT_ROOT, "package.json"), "utf8")).version;
}

export const STATE_FOLDER = ".agent-os";

export function statePath(dir: string, ...parts: string[]): string {
  return join(dir, STATE_FOLDER, ...parts);
}

export function settingsPath(dir: string): string {
  return join(dir, ".dev.vars");
}

export function deploySettingsPath(dir: string): string {
  return join(dir, ".deploy.vars");
}
