import { Bookmark, Colleague, Pause, type Post, type ReportName, Workspace } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { Books, booksOf } from "../budgets/books.ts";
import { type Database, queryRow, type Session } from "../database.ts";
import { COLLEAGUES, jsonOf, NOW, PAUSES } from "../fragments.ts";
import { finishing, type Lease } from "../jobs/lease.ts";
import { reports } from "../schema/index.ts";
import { changeTask } from "../transact.ts";

const ReportState = z.object({
  now: z.coerce.date(),
  timeZone: z.string(),
  agents: z.array(Colleague),
  workspace: Workspace.nullable(),
  pauses: z.array(Pause),
  /** The company's. */
  books: Books,
  previous: Bookmark.nullable(),
});
export type ReportState = z.infer<typeof ReportState>;

export function readReportState(session: Session, name: ReportName): Promise<ReportState> {
  const statement = sql`
    select ${NOW} as now, time_zone as "timeZone", ${COLLEAGUES} as agents, workspace, ${PAUSES} as pauses,
      ${booksOf(["company"])} as books, (select ${jsonOf(reports)} from agent_os.reports where name = ${name}) as previous
    from agent_os.company`;
  return queryRow(session, ReportState, statement);
}

export interface Report {
  name: ReportName;
  bookmark: Bookmark;
  /** Null when there is nothing to say. */
  post: Post | null;
  /** What agents are to be told of it. */
  gist?: string;
}

/** The post, the bookmark and the end of the job commit together, so a report goes out once. */
export function fileReport(
  database: Database,
  lease: Lease,
  { name, bookmark, post, gist }: Report,
): Promise<void> {
  return changeTask(database, null, { actor: "plane", cause: `job:${lease.id}` }, (change, _, session) => {
    if (post) {
      change.record("report.posted", {
        data: { report: name, since: bookmark.since, until: bookmark.until },
      });
      change.post({ named: "ops" }, post);
    }
    const row = { ...bookmark, ...(gist && { gist }) };
    const statement = session
      .insert(reports)
      .values({ name, ...row })
      .onConflictDoUpdate({ target: [reports.group, reports.name], set: row });
    return [finishing(session, lease), { statement }];
  });
}
