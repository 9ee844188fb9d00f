import { getTableColumns, type SQL, sql, type Table } from "drizzle-orm";

export interface Records {
  /** The columns that the rows set, each with a prefix such as `excluded.`. */
  names(prefix?: string): SQL;
  /** A query that yields the rows, in order. */
  select: SQL;
}

/** Any number of rows as one parameter. A statement takes only 65,535, and each costs time to build. */
export function recordsOf(table: Table, rows: object[], fields = rows.flatMap(Object.keys)): Records {
  const given = new Set(fields);
  const columns = Object.entries(getTableColumns(table)).filter(([field]) => given.has(field));
  const names = (prefix = ""): SQL => sql.raw(columns.map(([, { name }]) => `${prefix}"${name}"`).join(", "));
  const records = rows.map((row) =>
    Object.fromEntries(columns.map(([field, { name }]) => [name, row[field as keyof typeof row]])),
  );
  const select = sql`select ${names()} from json_populate_recordset(null::${table}, ${JSON.stringify(records)})`;
  return { names, select };
}
