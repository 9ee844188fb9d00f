import type { Voided } from "@agent-os/core";
import type { Database } from "../../database.ts";
import { applyMigrations } from "../migrate.ts";
import { begin, type Client, column, readTables } from "./catalog.ts";
import { appOf, type Clearing, clear } from "./clear.ts";
import { type Loader, OPTIONAL_TABLE, startLoading } from "./load.ts";
import { skipAhead } from "./numbering.ts";
import type { Contents } from "./snapshot.ts";
import { startAfresh } from "./start-afresh.ts";

export interface RestorePlan extends Clearing {
  contents: Contents;
  /** The archive's threads were in an office that this company does not have. */
  areThreadsGone: boolean;
  loadRows(add: Loader["add"]): Promise<void>;
  /** `placeOf` is null for a file that no restored row lists. */
  loadFiles(placeOf: (id: number) => Promise<FilePlace | null>): Promise<void>;
  /** Called on a failure before the commit. A commit whose answer was lost may have happened, and needs its files. */
  undoFiles(): Promise<void>;
}

export interface FilePlace {
  path: string;
  mediaType: string;
}

export interface Restored {
  voided: Voided;
  /** The commit of the company repo that the archive mirrors. */
  head: string | null;
  hasDroppedEmbeddings: boolean;
}

/** Replaces the schema in one transaction, so a restore that fails at any point has changed no row. */
export async function restoreDatabase({ pool }: Database, plan: RestorePlan): Promise<Restored> {
  const client = await pool.connect();
  try {
    await begin(client);
    const restored = await rebuild(client, plan).catch(async (error) => {
      await plan.undoFiles();
      throw error;
    });
    await client.query("commit");
    return restored;
  } finally {
    client.release(true);
  }
}

async function rebuild(client: Client, plan: RestorePlan): Promise<Restored> {
  const { contents, migrations } = plan;
  const replaced = await clear(client, plan);
  await applyMigrations(client, migrations, contents.migrations);
  const loader = await startLoading(client, contents);
  await plan.loadRows(loader.add);
  await loader.finish();
  await skipAhead(client, contents, replaced.sequences);
  await applyMigrations(client, migrations);
  // It describes the Workers here, which a restore does not change.
  await client.query("update agent_os.company set release = $1", [replaced.release]);

  await plan.loadFiles(async (id) => {
    const place = `select json_build_object('path', path, 'mediaType', media_type) from agent_os.attachments where id = $1`;
    return (await column<FilePlace>(client, place, [id]))[0] ?? null;
  });
  // An app cannot redraw the cards that another posted.
  const isOtherApp = replaced.app !== null && replaced.app !== (await appOf(client));
  const voided = await startAfresh(client, contents.takenAt, plan.areThreadsGone || isOtherApp);
  const [head = null] = await column<string | null>(client, "select head from agent_os.company");
  const canEmbed = (await readTables(client)).some(({ name }) => name === OPTIONAL_TABLE);
  return { voided, head, hasDroppedEmbeddings: OPTIONAL_TABLE in contents.tables && !canEmbed };
}

/** Those of these objects that no file's row lists. */
export async function unlistedPaths({ pool }: Database, paths: string[]): Promise<string[]> {
  const unlisted = "select unnest($1::text[]) as path except select path from agent_os.attachments";
  return (await pool.query(unlisted, [paths])).rows.map(({ path }) => path);
}
