import { Attachment, FileSource, Task } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { jsonOf, list, taskWhere } from "../fragments.ts";
import { attachments } from "../schema/index.ts";

const FILE = jsonOf(attachments);

/** The text of the event that added the row in `attachments`. */
export const ANNOUNCEMENT: SQL = sql`
  select text_id from agent_os.events
  where events.task = attachments.task and type = 'task.attached' and data->'file' = to_jsonb(attachments.id)`;

const IS_VISIBLE = sql`attachments.state <> 'withdrawn' and exists (
  select from agent_os.event_texts where event_texts.id = (${ANNOUNCEMENT}) and not retracted)`;

/** Goes by jobs and not by rows, so that no run waits for a file that nothing will store. */
export function isAwaitingFiles(task: number): SQL {
  return sql`exists (select from agent_os.jobs where strand = ${`files:${task}`} and not parked)`;
}

const FoundFile = z.object({
  file: Attachment.extend({ source: FileSource.nullable() }),
  task: Task,
  /** Neither withdrawn nor rolled back. */
  isVisible: z.boolean(),
});
export type FoundFile = z.infer<typeof FoundFile>;

export async function findFile(session: Session, id: number): Promise<FoundFile | null> {
  const statement = sql`select (
    select json_build_object('file', ${FILE}, 'task', ${taskWhere(sql`tasks.id = attachments.task`)}, 'isVisible', ${IS_VISIBLE})
    from agent_os.attachments where id = ${id}) as found`;
  return (await queryRow(session, z.object({ found: FoundFile.nullable() }), statement)).found;
}

/** Those that are stored and visible, oldest first. */
export async function filesOfTasks(session: Session, tasks: number[]): Promise<Attachment[]> {
  const files = sql`
    select ${FILE} from agent_os.attachments
    where task = any (${sql.param(tasks)}::integer[]) and state = 'stored' and ${IS_VISIBLE} order by id`;
  const shape = z.object({ files: z.array(Attachment) });
  return (await queryRow(session, shape, sql`select ${list(files)} as files`)).files;
}
