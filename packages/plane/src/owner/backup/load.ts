import pg from "pg";
import { type Client, column, qualified, readTables, type Table } from "./catalog.ts";
import type { Contents } from "./snapshot.ts";

export interface Loader {
  /** `lines` are a batch's, joined by line breaks. */
  add(table: string, lines: string): Promise<void>;
  finish(): Promise<void>;
}

/** Only a server with pgvector has it. The runner can make its rows again. */
export const OPTIONAL_TABLE = "embeddings";

/**
 * What would get in the way of loading, as statements that take it down and put it back. Triggers would index
 * texts and count spending a second time, foreign keys would dictate an order, and indexes are quicker built at the
 * end. The tables' owner may do all this, while `session_replication_role` takes a superuser.
 */
const OBSTACLES = `
  with ours as (select oid from pg_class where relnamespace = 'agent_os'::regnamespace and relkind = 'r')
  select json_build_array(down, up) from (
    select 1 as place, format('alter table %s drop constraint %I', conrelid::regclass, conname) as down,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as up
    from pg_constraint where contype = 'f' and conrelid in (table ours)
    union all
    select 2, format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid) from pg_index
    where indrelid in (table ours) and not exists (select from pg_constraint where conindid = indexrelid and contype <> 'f')
    union all
    select 3, format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
      format('alter table %s enable %s trigger %I', tgrelid::regclass,
        case tgenabled when 'A' then 'always' when 'R' then 'replica' end, tgname)
    from pg_trigger where tgrelid in (table ours) and not tgisinternal and tgenabled <> 'D'
  ) obstacles order by place`;

/** Empties a schema that is at the archive's migration level, to be filled with its rows exactly. */
export async function startLoading(client: Client, contents: Contents): Promise<Loader> {
  const tables = await readTables(client);
  const inserts = new Map(
    Object.entries(contents.tables).map(([name, columns]) => [name, insertInto(tables, name, columns)]),
  );
  const obstacles = await column<[string, string]>(client, OBSTACLES);
  await client.query(obstacles.map(([down]) => down).join(";"));
  const filled = tables.filter(({ name }) => inserts.has(name));
  await client.query(`truncate ${filled.map(({ name }) => qualified(name)).join()}`);

  return {
    async add(table, lines) {
      const insert = inserts.get(table);
      if (insert === undefined) throw new Error(`The archive has rows of ${table}, which it does not list.`);
      if (insert) await client.query(insert, [`[${lines.trimEnd().replaceAll("\n", ",")}]`]);
    },
    async finish() {
      if (inserts.get(OPTIONAL_TABLE) === null)
        await client.query("update agent_os.passages set embedded_by = '' where embedded_by <> ''");
      for (const [, up] of obstacles.toReversed()) await client.query(up);
      await client.query(`analyze ${filled.map(({ name }) => qualified(name)).join()}`);
    },
  };
}

function insertInto(tables: Table[], name: string, columns: string[]): string | null {
  const table = tables.find((each) => each.name === name);
  if (!table && name === OPTIONAL_TABLE) return null;
  const values = columns.map((wanted, index) => {
    const type = table?.columns.find((each) => each.name === wanted)?.type;
    if (!type) {
      throw new Error(
        `The archive holds ${name}.${wanted}, which no migration makes. Restore it with the release that wrote it, or drop what was added by hand and back up again.`,
      );
    }
    // Another server's transaction ids mean nothing here. Zero comes before every one of this server's.
    return type === "xid8" ? "'0'" : `(line->>${index})::${type}`;
  });
  return `insert into ${qualified(name)} (${columns.map((each) => pg.escapeIdentifier(each)).join()})
    overriding system value select ${values.join()} from jsonb_array_elements($1::jsonb) line`;
}
