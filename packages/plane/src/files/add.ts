import {
  type Attachment,
  attach,
  type Change,
  type FileDraft,
  type FileSource,
  type Task,
} from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Write } from "../commit.ts";
import { queryRow, type Session } from "../database.ts";
import { attachments } from "../schema/index.ts";

export type NewFile = Omit<FileDraft, "id"> & { source: FileSource };

/** Numbers a file and adds it to the change. Its row commits with `write`. */
export async function addingFile(
  session: Session,
  change: Change,
  task: Task,
  { source, ...draft }: NewFile,
): Promise<{ file: Attachment; write: Write }> {
  const numbering = sql`select nextval('agent_os.attachment_ids')::integer as id`;
  const { id } = await queryRow(session, z.object({ id: z.int() }), numbering);
  const file = attach(change, task, { ...draft, id });
  return { file, write: { statement: session.insert(attachments).values({ ...file, source }) } };
}
