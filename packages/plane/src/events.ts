import { Event } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "./database.ts";
import { IS_OPEN_TO_AGENTS, jsonOf, list } from "./fragments.ts";
import { events } from "./schema/index.ts";

/** A place in the log: the transaction and id of the last event read. */
export const Cursor = z
  .string()
  .regex(/^\d{1,18}-\d{1,18}$/, "is not a cursor; pass the `next` of an earlier page");
export const START_OF_LOG = "0-0";

export interface EventPage {
  events: Event[];
  /** Pass it as `after` for what follows. It stays the same until there is more. */
  next: string;
}

const EVENT = jsonOf(events);

/** `events.*` as JSON with its text. `readable` narrows which texts are included. */
export function eventWithText(readable: SQL = sql`true`): SQL {
  return sql`${EVENT}::jsonb || jsonb_build_object('text',
    (select text from agent_os.event_texts where event_texts.id = events.text_id and ${readable}))`;
}

/**
 * Events that no open transaction can still slip in front of, past a cursor. A restore sets every transaction id
 * to zero, so the cursor's is looked up. If the restore lost its event, it goes on from the restore.
 */
export function settledAfter(cursor: SQL): SQL {
  const id = sql`split_part(${cursor}, '-', 2)::bigint`;
  return sql`(events.xid, events.id) > (coalesce((select xid from agent_os.events seen where seen.id = ${id}), '0'), ${id})
    and events.xid < pg_snapshot_xmin(pg_current_snapshot())`;
}

const Page = z.object({ events: z.array(Event.extend({ xid: z.string() })) });

export interface EventFilter {
  task?: number | undefined;
  after?: string | undefined;
  limit: number;
  /** Only what a run could open: tasks' events, without words that were taken back. */
  isForAgent?: boolean;
}

export async function readEvents(session: Session, filter: EventFilter): Promise<EventPage> {
  const { task, after = START_OF_LOG, limit, isForAgent } = filter;
  // A task's events are written one commit after another, so their ids are safe to page by.
  const selection = task
    ? sql`task = ${task} and id > ${after.split("-")[1]} order by id`
    : sql`${settledAfter(sql`${after}`)} order by xid, id`;
  const shown = isForAgent
    ? sql`(select ${IS_OPEN_TO_AGENTS} from agent_os.tasks where id = task)`
    : sql`true`;
  const event = eventWithText(isForAgent ? sql`not retracted` : undefined);
  const query = sql`select ${event} from agent_os.events where ${shown} and ${selection} limit ${limit}`;
  const page = await queryRow(session, Page, sql`select ${list(query)} as events`);
  const last = page.events.at(-1);
  return {
    events: page.events.map(({ xid: _, ...event }) => event),
    next: last ? `${last.xid}-${last.id}` : after,
  };
}
