import type { Okr } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { recordsOf } from "../records.ts";
import { okrs } from "../schema/index.ts";

/** Notes when `current` and `status` change, since the later of an edit and a report wins. */
export function mirroringOkrs(written: readonly Okr[], at: Date): SQL[] {
  const removing = sql`delete from ${okrs} where id <> all (${sql.param(written.map(({ id }) => id))}::text[])`;
  if (written.length === 0) return [removing];
  const rows = written.map((okr, position) => ({ ...okr, position }));
  const asWritten = recordsOf(okrs, rows).names;
  const { names, select } = recordsOf(
    okrs,
    rows.map((row) => ({ ...row, currentEditedAt: at, statusEditedAt: at })),
  );
  const editedAt = (field: string): SQL =>
    sql.raw(`${field}_edited_at = case when excluded.${field} = stored.${field}
      then stored.${field}_edited_at else excluded.${field}_edited_at end`);
  const writing = sql`
    insert into ${okrs} as stored (${names()}) ${select} on conflict (group_id, id)
    do update set (${asWritten()}) = (${asWritten("excluded.")}), ${editedAt("current")}, ${editedAt("status")}`;
  return [removing, writing];
}
