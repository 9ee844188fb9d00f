import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { RestoreRefused, requireKnownMigrations } from "@agent-os/plane/owner";
import { z } from "zod";
import { MIGRATIONS } from "../paths.ts";
import { bytesOf, damaged, readArchive } from "./archive.ts";
import { BUNDLE, FORMAT, MANIFEST, Manifest, PULLS, SUMMARY, Summary } from "./format.ts";

export interface Inspected {
  manifest: Manifest;
  summary: Summary;
}

/** Reads a whole archive, and refuses one that this release could not restore. The repo is unpacked into `folder`. */
export async function inspectArchive(path: string, folder?: string): Promise<Inspected> {
  const texts = new Map<string, string>();
  for await (const member of readArchive(path)) {
    const { name, chunks } = member;
    if (name === MANIFEST || name === SUMMARY) texts.set(name, (await bytesOf(member)).toString());
    if (folder && (name === BUNDLE || name === PULLS)) await writeFile(join(folder, name), chunks);
  }
  function parsed<Value>(name: string, shape: z.ZodType<Value>): Value {
    const { data } = shape.safeParse(JSON.parse(texts.get(name) ?? "null"));
    if (!data) throw damaged(path, `${name} is not readable`);
    return data;
  }

  if (parsed(MANIFEST, z.object({ format: z.int() })).format > FORMAT)
    throw new RestoreRefused(`${path} is from a newer release. Upgrade agent-os, and restore again.`);
  const manifest = parsed(MANIFEST, Manifest);
  await requireKnownMigrations(manifest.migrations, MIGRATIONS, path);
  return { manifest, summary: parsed(SUMMARY, Summary) };
}
