import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { CACHE, makeOnce } from "../cache.ts";
import { BUILT, IS_INSTALLED } from "../paths.ts";

// Creating a database takes seconds, so a checkout keeps an empty one to copy, and the package ships one.

/** An archive, because npm leaves out the empty folders that Postgres needs. */
const SHIPPED = join(BUILT, "empty-database.tgz");

export async function copyEmptyDatabase(folder: string): Promise<void> {
  if (!IS_INSTALLED) return cp(await cached(), folder, { recursive: true });
  const database = await PGlite.create(folder, { loadDataDir: new Blob([await readFile(SHIPPED)]) });
  await database.close();
}

export async function buildEmptyDatabase(): Promise<void> {
  await using database = await PGlite.create();
  await writeFile(SHIPPED, await (await database.dumpDataDir("gzip")).bytes());
}

function cached(): Promise<string> {
  return makeOnce(join(CACHE, "empty-database"), async (path) => (await PGlite.create(path)).close());
}
