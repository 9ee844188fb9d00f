import type { Voided } from "@agent-os/core";
import type { Database } from "../../database.ts";
import { applyMigrations, listMigrations } from "../migrate.ts";
import { begin, type Client, column, OUR_MIGRATIONS, qualified, readTables } from "./catalog.ts";
import { type Loader, OPTIONAL_TABLE, startLoading } from "./load.ts";
import { skipAhead } from "./numbering.ts";
import { type Contents, type Snapshot, snapshotOn } from "./snapshot.ts";
import { startAfresh } from "./start-afresh.ts";

/** Nothing was changed, and trying again in the same way would change nothing. */
export class RestoreRefused extends Error {}

export interface RestorePlan {
  contents: Contents;
  /** The folder of this release's migrations. */
  migrations: string;
  /** Allows a database that holds tasks or memories. */
  replace: boolean;
  /** The archive's threads were in an office that this company does not have. */
  areThreadsGone: boolean;
  /** Is given whatever the database holds, while nobody can add to it and before it is dropped. */
  keep(replaced: Snapshot): Promise<void>;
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
  await skipAhead(client, contents, replaced?.sequences ?? {});
  await applyMigrations(client, migrations);

  await plan.loadFiles(async (id) => {
    const place = `select json_build_object('path', path, 'mediaType', media_type) from agent_os.attachments where id = $1`;
    return (await column<FilePlace>(client, place, [id]))[0] ?? null;
  });
  const voided = await startAfresh(client, contents.takenAt, plan.areThreadsGone);
  const [head = null] = await column<string | null>(client, "select head from agent_os.company");
  const canEmbed = (await readTables(client)).some(({ name }) => name === OPTIONAL_TABLE);
  return { voided, head, hasDroppedEmbeddings: OPTIONAL_TABLE in contents.tables && !canEmbed };
}

export async function requireKnownMigrations(
  versions: string[],
  folder: string,
  holder: string,
): Promise<void> {
  const known = (await listMigrations(folder)).map(({ version }) => version);
  const unknown = versions.find((version) => !known.includes(version));
  if (!unknown) return;
  throw new RestoreRefused(
    `${holder} is from a newer release: it has migration ${unknown}. Upgrade agent-os, and restore again.`,
  );
}

/** Those of these objects that no file's row lists. */
export async function unlistedPaths({ pool }: Database, paths: string[]): Promise<string[]> {
  const unlisted = "select unnest($1::text[]) as path except select path from agent_os.attachments";
  return (await pool.query(unlisted, [paths])).rows.map(({ path }) => path);
}

/** `drop schema` would take these with it. */
const DEPENDENTS = `
  select pg_describe_object(classid, objid, 0) from pg_depend join pg_class ours on ours.oid = refobjid
  left join pg_rewrite rule on classid = 'pg_rewrite'::regclass and rule.oid = objid
  left join pg_constraint key on classid = 'pg_constraint'::regclass and key.oid = objid
  join pg_class theirs on theirs.oid = coalesce(rule.ev_class, key.conrelid)
  where refclassid = 'pg_class'::regclass and ours.relnamespace = 'agent_os'::regnamespace
    and theirs.relnamespace <> ours.relnamespace limit 1`;

async function clear(client: Client, { replace, keep, migrations }: RestorePlan): Promise<Contents | null> {
  const tables = await readTables(client);
  if (tables.length === 0) return null;
  await lockAll(client, tables.map(({ name }) => qualified(name)).join());
  const snapshot = await snapshotOn(client);
  await requireKnownMigrations(snapshot.contents.migrations, migrations, "This database");

  const { rows } = await client.query(`select exists (select from agent_os.events) as "hasPast",
    (select count(*) from agent_os.tasks)::integer as tasks, (select count(*) from agent_os.memories)::integer as memories`);
  const [{ hasPast, tasks, memories }] = rows;
  if (tasks + memories > 0 && !replace) {
    throw new RestoreRefused(
      `This database already holds a company's work (tasks: ${tasks}, memories: ${memories}), so nothing was changed. Restore into a new folder, or pass --replace, which backs that work up first.`,
    );
  }
  const [dependent] = await column<string>(client, DEPENDENTS);
  if (dependent)
    throw new RestoreRefused(
      `A restore would drop ${dependent}. Drop it yourself, and make it again afterwards.`,
    );

  if (hasPast || tasks + memories > 0) await keep(snapshot);
  await client.query(`drop schema agent_os cascade; delete from ${OUR_MIGRATIONS}`);
  return snapshot.contents;
}

const DEADLOCK = "40P01";

/** Running Workers take the same locks in other orders. */
async function lockAll(client: Client, tables: string): Promise<void> {
  await client.query("savepoint locking");
  for (let triesLeft = 20; ; triesLeft--) {
    try {
      return void (await client.query(`lock ${tables}`));
    } catch (error) {
      if ((error as { code?: string }).code !== DEADLOCK || triesLeft === 0) throw error;
      await client.query("rollback to locking");
    }
  }
}
