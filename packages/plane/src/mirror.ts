import type { Company } from "@agent-os/company";
import { type Change, Decision } from "@agent-os/core";
import { getTableColumns, type SQL, sql, type Table } from "drizzle-orm";
import { z } from "zod";
import type { Write } from "./commit.ts";
import { type Database, queryRow, type Session } from "./database.ts";
import { jsonOf, list } from "./fragments.ts";
import { finishing, type Lease } from "./jobs/lease.ts";
import { agents, company, decisions, files } from "./schema/index.ts";
import { changeTask } from "./transact.ts";

/** `sha` is the latest blob seen, and `text` the latest version that could be read. */
const MirroredFile = z.object({ path: z.string(), sha: z.string(), text: z.string().nullable() });
export type MirroredFile = z.infer<typeof MirroredFile>;

const Mirror = z.object({
  head: z.string().nullable(),
  files: z.array(MirroredFile),
  decisions: z.array(Decision),
});
export type Mirror = z.infer<typeof Mirror>;

export function readMirror(session: Session): Promise<Mirror> {
  const statement = sql`
    select head, ${list(sql`select ${jsonOf(files)} from agent_os.files`)} as files,
      ${list(sql`select ${jsonOf(decisions)} from agent_os.decisions`)} as decisions
    from agent_os.company`;
  return queryRow(session, Mirror, statement);
}

export interface MirrorUpdate {
  head: string;
  files: MirroredFile[];
  company: Company;
}

/** Replaces the mirror, in the same commit as whatever `announce` says about the difference. */
export function writeMirror(
  database: Database,
  lease: Lease,
  update: MirrorUpdate,
  announce: (change: Change) => void,
): Promise<void> {
  const { name, timeZone } = update.company;
  const roster = update.company.agents.map((agent, position) => ({ ...agent, position }));
  return changeTask(
    database,
    null,
    { actor: "plane", cause: `commit:${update.head}` },
    (change, _, session) => {
      announce(change);
      return [
        finishing(session, lease),
        { statement: session.update(company).set({ head: update.head, name, timeZone }) },
        ...replacing(files, "path", update.files),
        ...replacing(agents, "id", roster),
        ...replacing(decisions, "path", update.company.decisions),
      ];
    },
  );
}

/** Makes a table hold exactly `rows`, touching only those that differ. */
function replacing<Row extends object>(table: Table, key: keyof Row & string, rows: Row[]): Write[] {
  const columns = Object.entries(getTableColumns(table)).filter(([field]) => field !== "group");
  const names = (prefix = ""): SQL => sql.raw(columns.map(([, { name }]) => `${prefix}"${name}"`).join(", "));
  const records = rows.map((row) =>
    Object.fromEntries(columns.map(([field, { name }]) => [name, row[field as keyof Row]])),
  );
  const keys = JSON.stringify(rows.map((row) => row[key]));
  const upsert = sql`
    insert into ${table} as stored (${names()})
    select ${names()} from json_populate_recordset(null::${table}, ${JSON.stringify(records)})
    on conflict (group_id, ${sql.identifier(key)}) do update set (${names()}) = (${names("excluded.")})
    where (${names("stored.")}) is distinct from (${names("excluded.")})`;
  const removal = sql`delete from ${table} where ${sql.identifier(key)} not in (select json_array_elements_text(${keys}))`;
  return [{ statement: upsert }, { statement: removal }];
}
