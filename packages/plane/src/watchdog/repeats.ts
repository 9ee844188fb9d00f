import { Change, flagRepeats, PastRequest } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow } from "../database.ts";
import { list } from "../fragments.ts";
import type { Watch } from "../tick/watch.ts";
import { transact } from "../transact.ts";
import { ago } from "./cases.ts";
import { SETTING, Setting } from "./setting.ts";

const REMEMBERED = { days: 90, requests: 300, flags: 100, characters: 500 };

/** Tasks that were started in words. What a script posts is automated already, and what was called off was not wanted. */
const SAID = sql`
  select task from agent_os.events
  where type = 'task.created' and at > ${ago(REMEMBERED.days, "days")}
    and actor like 'orchestrator%' and after->>'lastWordAt' is not null`;

const FLAGGED = sql`
  select jsonb_array_elements(data->'tasks')::integer as task from (
    select data from agent_os.events where type = 'automation.suggested' order by at desc limit ${REMEMBERED.flags}) flags`;

const REQUESTS = sql`
  with flagged as (${FLAGGED}), said as (${SAID} order by at desc limit ${REMEMBERED.requests})
  select json_build_object('id', id, 'title', title, 'body', left(body, ${REMEMBERED.characters}), 'assignee', assignee,
    'createdAt', created_at, 'thread', thread,
    'isNew', id > company.compared_through, 'wasFlagged', id in (select task from flagged))
  from agent_os.tasks where id = any (array(select task from said union select task from flagged))
    and (id in (select task from flagged) or (schedule is null and chore is null and status not in ('cancelled', 'rejected')))
  order by id`;

const LATEST = sql`(select max(id) from agent_os.tasks)`;
const Found = Setting.extend({ from: z.int(), through: z.int(), requests: z.array(PastRequest) });

/** Compares new requests with earlier ones here, so that no reply waits for it. */
export const repeatWatch: Watch = {
  isDue: sql`coalesce(${LATEST} > company.compared_through, false)`,
  attend: (database) =>
    transact(database, async (session) => {
      const statement = sql`
        select ${SETTING}, compared_through as "from", coalesce(${LATEST}, 0) as through, ${list(REQUESTS)} as requests
        from agent_os.company`;
      const { from, through, requests, ...setting } = await queryRow(session, Found, statement);
      if (through <= from) return { result: undefined };
      const change = new Change({ actor: "plane", cause: "tick", at: setting.now });
      flagRepeats(change, requests, setting);
      const advancing = sql`
        update agent_os.company set compared_through = ${through} where compared_through = ${from} returning 1`;
      return { result: undefined, change, alongside: [{ statement: advancing, orRefuse: "stale task" }] };
    }),
};
