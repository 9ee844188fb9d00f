import { Colleague, OPEN_STATES, Thread, threadUrl, Workspace } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, queryRow } from "../database.ts";
import { COLLEAGUES, list } from "../fragments.ts";
import { type FoundFile, type Objects, surveyFiles } from "./files.ts";
import type { Subject } from "./subject.ts";
import { survey } from "./survey.ts";

export interface Preview {
  /** How many rows change, by table. */
  rows: Record<string, number>;
  tasks: { id: number; url: string | null }[];
  transcripts: number;
  /** Runs in flight that start again, and open requests that are dropped. */
  interrupts: { runs: number; actions: number };
  files: FoundFile[];
  clearedFiles: number[];
  schedules: number[];
  samples: string[];
  /** Agents whom the words name. Their ids are part of the log. */
  namedAgents: string[];
  remains: { database: Record<string, string[]>; unsearchedFiles: FoundFile[]; outwardActions: number };
}

const Surroundings = z.object({
  workspace: Workspace.nullable(),
  agents: z.array(Colleague),
  tasks: z.array(z.object({ id: z.int(), thread: Thread.nullable() })),
  runs: z.int(),
  actions: z.int(),
  outward: z.int(),
});

export async function previewErasure(
  database: Database,
  objects: Objects,
  subject: Subject,
  onStep?: (name: string) => void,
): Promise<Preview> {
  const found = await survey(database, subject, onStep);
  onStep?.("files");
  const { erased, unsearched, cleared } = await surveyFiles(database.session, objects, subject);
  const ids = new Set([...found.tasks, ...erased.map(({ task }) => task)]);
  const actions = sql`count(*)::integer from agent_os.actions where id = any (${sql.param([...found.actions])})`;
  const statement = sql`
    select workspace, ${COLLEAGUES} as agents,
      ${list(sql`select json_build_object('id', id, 'thread', thread) from agent_os.tasks where id = any (${sql.param([...ids])}) order by id`)} as tasks,
      (select count(*)::integer from agent_os.tasks where run = any (${sql.param([...found.runs])})) as runs,
      (select ${actions} and state in ${OPEN_STATES}) as actions,
      (select ${actions} and begun_at is not null and request @> '{"outward": true}') as outward
    from agent_os.company`;
  const { workspace, agents, tasks, outward, ...interrupts } = await queryRow(
    database.session,
    Surroundings,
    statement,
  );
  return {
    rows: Object.fromEntries(found.rows),
    tasks: tasks.map(({ id, thread }) => ({ id, url: workspace && thread && threadUrl(workspace, thread) })),
    transcripts: found.runs.size,
    interrupts,
    files: erased,
    clearedFiles: cleared,
    schedules: found.schedules,
    samples: [...found.samples],
    namedAgents: agents
      .filter(({ id, name }) => subject.isIn(id) || subject.isIn(name))
      .map(({ name }) => name),
    remains: {
      database: Object.fromEntries([...found.staying].map(([table, names]) => [table, [...names]])),
      // Those of the tasks that mention the words come first.
      unsearchedFiles: unsearched.toSorted((a, b) => Number(ids.has(b.task)) - Number(ids.has(a.task))),
      outwardActions: outward,
    },
  };
}
