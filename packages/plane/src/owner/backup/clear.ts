import { listMigrations } from "../migrate.ts";
import { type Client, column, OUR_MIGRATIONS, qualified, readTables } from "./catalog.ts";
import { type Contents, type Snapshot, snapshotOn } from "./snapshot.ts";

/** Nothing was changed, and trying again in the same way would change nothing. */
export class RestoreRefused extends Error {}

export interface Clearing {
  /** The folder of this release's migrations. */
  migrations: string;
  /** Allows a database that holds tasks or memories. */
  replace: boolean;
  /** Is given whatever the database holds, while nobody can add to it and before it is dropped. */
  keep(replaced: Snapshot): Promise<void>;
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

/** `drop schema` would take these with it. */
const DEPENDENTS = `
  select pg_describe_object(classid, objid, 0) from pg_depend join pg_class ours on ours.oid = refobjid
  left join pg_rewrite rule on classid = 'pg_rewrite'::regclass and rule.oid = objid
  left join pg_constraint key on classid = 'pg_constraint'::regclass and key.oid = objid
  join pg_class theirs on theirs.oid = coalesce(rule.ev_class, key.conrelid)
  where refclassid = 'pg_class'::regclass and ours.relnamespace = 'agent_os'::regnamespace
    and theirs.relnamespace <> ours.relnamespace limit 1`;

interface Replaced {
  sequences: Contents["sequences"];
  /** The Slack app that the database was connected to. */
  app: string | null;
  /** The release that was deployed on it. */
  release: string | null;
}

/** Drops the schema, unless that would lose something. */
export async function clear(client: Client, { replace, keep, migrations }: Clearing): Promise<Replaced> {
  const tables = await readTables(client);
  if (tables.length === 0) return { sequences: {}, app: null, release: null };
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
  const app = await appOf(client);
  // An older schema may lack the column.
  const [release = null] = await column<string>(
    client,
    "select to_jsonb(company)->>'release' from agent_os.company",
  );
  await client.query(`drop schema agent_os cascade; delete from ${OUR_MIGRATIONS}`);
  return { sequences: snapshot.contents.sequences, app, release };
}

export async function appOf(client: Client): Promise<string | null> {
  return (await column<string>(client, "select workspace->>'botUser' from agent_os.company"))[0] ?? null;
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
