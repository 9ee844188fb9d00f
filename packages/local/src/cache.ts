import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { PRODUCT_ROOT } from "./paths.ts";

/** A checkout's alone. A reinstall empties it, so nothing in it outlives the dependencies that made it. */
export const CACHE: string = join(PRODUCT_ROOT, "node_modules/.cache/agent-os");

/** Fills a folder unless it exists. It appears whole or not at all, whoever else is making it and whenever we are killed. */
export async function makeOnce(folder: string, fill: (draft: string) => Promise<unknown>): Promise<string> {
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}-draft-`);
  try {
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}
