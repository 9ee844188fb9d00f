import { type Message, Rollback } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { jsonOf } from "../fragments.ts";
import type { TopicExchange } from "../messages/topic.ts";
import { rollbacks } from "../schema/index.ts";

/** Words can only be about a rollback that came before them, however late they arrive. */
async function latest(session: Session, message: Message, condition: SQL): Promise<Rollback | null> {
  const which = message.preview
    ? sql`id = ${message.preview}`
    : sql`said_at <= ${message.saidAt} and ${condition}`;
  const statement = sql`select (
    select ${jsonOf(rollbacks)} from agent_os.rollbacks where ${which} order by said_at desc limit 1) as found`;
  return (await queryRow(session, z.object({ found: Rollback.nullable() }), statement)).found;
}

/** The one that a button names, or else the caller's latest. */
export function ownRollback({ session, message }: TopicExchange): Promise<Rollback | null> {
  return latest(session, message, sql`actor = ${message.actor}`);
}

export function appliedRollback({ session, message }: TopicExchange): Promise<Rollback | null> {
  return latest(session, message, sql`state = 'applied'`);
}

/** The rollback that bare words such as `confirm` are about. None, if a task's preview is newer or the thread is another's. */
export function rollbackInSight({ session, message, situation }: TopicExchange): Promise<Rollback | null> {
  const task = situation.task?.id;
  const newer = sql`select from agent_os.previews
    where previews.actor = rollbacks.actor and word_at > said_at and ${task ? sql`task = ${task}` : sql`true`}`;
  const isHere = task ? sql`asked_in = ${task} and state = 'previewed'` : sql`true`;
  return latest(session, message, sql`actor = ${message.actor} and ${isHere} and not exists (${newer})`);
}
