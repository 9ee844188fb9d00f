import { Decision, Event } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { eventWithText } from "../events.ts";
import { jsonOf, list } from "../fragments.ts";
import { decisions } from "../schema/index.ts";

const SEMANTIC_FILES = ["AGENTS.md", "BRAND.md", "USER.md", "knowledge/business.md"];
const PROCEDURAL_FILES = ["SKILL.md", "SOUL.md", "IDENTITY.md", "AGENTS.md", "checklist.md"];
const HISTORY_EVENTS = 60;
const RECENT_RESULTS = 5;

const File = z.object({ path: z.string(), text: z.string() });

/** The stored tiers of memory, as a new run gets them. */
export const StoredTiers = z.object({
  companyName: z.string(),
  timeZone: z.string(),
  semantic: z.object({ files: z.array(File), decisions: z.array(Decision) }),
  procedural: z.array(File),
  episodic: z.object({
    /** This task's events that have words, newest first. */
    history: z.array(Event),
    recentWork: z.array(z.object({ task: z.int(), title: z.string(), result: z.string() })),
  }),
});
export type StoredTiers = z.infer<typeof StoredTiers>;

const DECISION = jsonOf(decisions);

/** Selects from `company`. */
export function memoryOf(task: number, agent: string): SQL {
  const accepted = sql`select ${DECISION} from agent_os.decisions where status = 'accepted' order by path`;
  const history = sql`
    select ${eventWithText(sql`not retracted`)} from agent_os.events
    where task = ${task} and text_id is not null order by id desc limit ${HISTORY_EVENTS}`;
  const recentWork = sql`
    select json_build_object('task', task, 'title', title, 'result', left(text->>'body', 200))
    from agent_os.events
    join agent_os.event_texts on event_texts.id = text_id and not retracted
    join agent_os.tasks on tasks.id = task
    where actor = ${`agent:${agent}`} and type = 'task.finished' and task <> ${task}
    order by events.id desc limit ${RECENT_RESULTS}`;
  return sql`json_build_object(
    'companyName', company.name, 'timeZone', company.time_zone,
    'semantic', json_build_object('files', ${filesAt(SEMANTIC_FILES)}, 'decisions', ${list(accepted)}),
    'procedural', ${filesAt(PROCEDURAL_FILES.map((name) => `agents/${agent}/${name}`))},
    'episodic', json_build_object('history', ${list(history)}, 'recentWork', ${list(recentWork)}))`;
}

function filesAt(paths: string[]): SQL {
  return list(sql`
    select json_build_object('path', path, 'text', text) from agent_os.files
    where group_id = company.group_id and path in ${paths} and text is not null order by path`);
}
