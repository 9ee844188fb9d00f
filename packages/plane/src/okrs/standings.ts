import { OkrStanding, TaskMention } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { list } from "../fragments.ts";
import { mentionOf } from "../reports/lists.ts";

export const OKR_STANDINGS: SQL = list(sql`
  select to_jsonb(okr) || jsonb_build_object('updatedAt', updated_at, 'source', ${mentionOf(sql`okr.task`)})
  from agent_os.okr_standings okr order by position`);

const Standings = z.array(OkrStanding.extend({ source: TaskMention.nullable() }));

export async function readOkrs(session: Session): Promise<z.infer<typeof Standings>> {
  return (await queryRow(session, z.object({ okrs: Standings }), sql`select ${OKR_STANDINGS} as okrs`)).okrs;
}
