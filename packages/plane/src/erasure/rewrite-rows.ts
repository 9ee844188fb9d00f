import { type SQL, sql } from "drizzle-orm";
import { rethrowCause, type Session } from "../database.ts";
import { NOW } from "../fragments.ts";
import type { TextTable } from "./catalog.ts";
import { type Hit, mustStay, scan } from "./scan.ts";
import type { Subject } from "./subject.ts";

/** What else changes in a row that is rewritten. */
const ALSO: Record<string, Record<string, SQL>> = {
  // A lane that holds the job has the old words in memory. With its lease gone, it can commit nothing.
  jobs: {
    attempt: sql`attempt + 1`,
    holder: sql`null`,
    due_at: sql`case when holder is null then due_at else ${NOW} end`,
  },
  // Likewise the tick, which writes back the whole row that it read.
  schedules: { version: sql`version + 1` },
};

export async function rewriteRows(session: Session, table: TextTable, subject: Subject): Promise<void> {
  const target = sql`agent_os.${sql.identifier(table.name)}`;
  const also = ALSO[table.name] ?? {};
  const more = Object.entries(also).map(([column, value]) => sql`, ${sql.identifier(column)} = ${value}`);
  // All of them, since the search's triggers watch only some.
  const columns = sql.join(
    table.columns.filter((column) => !(column in also)).map((column) => sql.identifier(column)),
    sql`, `,
  );
  const run = (statement: SQL): Promise<unknown> => session.execute(statement).catch(rethrowCause);

  for (const rule of subject.rulesFor(table)) {
    for await (const hits of scan(session, table, rule, true)) {
      const changing = hits.filter((hit) => hit.texts.length > 0 && !mustStay(table, hit));
      const isKnownByThem = ({ patch }: Hit): boolean => table.keys.some((key) => key in patch);
      const gone = changing.filter(isKnownByThem).map(({ place }) => place);
      if (gone.length > 0) await run(sql`delete from ${target} where ctid = any (${sql.param(gone)}::tid[])`);

      const kept = changing.filter((hit) => !isKnownByThem(hit));
      if (kept.length === 0) continue;
      // A prompt is known by the hash of its text, so it goes whole and is built again when it is needed.
      const whole = table.name === "shared_prompts" ? { text: null } : {};
      const patches = Object.fromEntries(kept.map(({ place, patch }) => [place, { ...patch, ...whole }]));
      await run(sql`
        update ${target} found
        set (${columns}) = (select ${columns} from json_populate_record(found, patches.value)) ${sql.join(more)}
        from json_each(${JSON.stringify(patches)}) patches (place, value)
        where found.ctid = any (${sql.param(Object.keys(patches))}::tid[]) and found.ctid = patches.place::tid`);
    }
  }
}
