import { ITEMS_LISTED } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { list } from "../fragments.ts";

/** A task as a report names it, as jsonb. */
export function mentionOf(task: SQL): SQL {
  return sql`(
    select jsonb_build_object('id', id, 'title', title, 'agent', assignee, 'thread', thread, 'isOutside', outside is not null)
    from agent_os.tasks named where named.id = ${task})`;
}

/** Counts all of `rows`, and builds `item` for the first few alone. Their fields are those of `listed`. */
export function someOf(rows: SQL, order: string, item: SQL = sql`to_jsonb(listed)`): SQL {
  const sorted = sql.raw(`order by ${order}`);
  const first = sql`select ${item} from (select * from found ${sorted} limit ${ITEMS_LISTED}) listed ${sorted}`;
  return sql`(
    with found as materialized (${rows})
    select json_build_object('total', (select count(*) from found), 'items', ${list(first)}))`;
}

/** The task in `listed.task`, with the row's other fields. */
export const LISTED_TASK: SQL = sql`to_jsonb(listed) || ${mentionOf(sql`listed.task`)}`;
