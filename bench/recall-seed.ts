import type pg from "pg";
import { range } from "./measure.ts";
import { AGENTS } from "./subject.ts";

// A company's past, in made-up words whose frequencies follow Zipf's law as those of real text do.

export const FULL_SIZE = { events: 1_000_000, memories: 100_000, decisions: 1_000 };
export const PROJECTS = 4;
const EVENTS_PER_TASK = 10;
const VOCABULARY = 50_000;
/** Stop words would take the first ranks, so the commonest word here is in about one short text in five. */
const FIRST_RANK = 10;
const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aou"].map((vowel) => consonant + vowel));

const WORDS = range(VOCABULARY).map((rank) =>
  [0, 1, 2]
    .map((place) => SYLLABLES[Math.floor(rank / SYLLABLES.length ** place) % SYLLABLES.length])
    .join(""),
);

/** A seeded source of texts with between `least` and `most` words, none of them a stop word. */
export function zipfWriter(seed: number): (least: number, most: number) => string {
  let state = seed;
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const word = (): string | undefined =>
    WORDS[Math.floor(FIRST_RANK * (VOCABULARY / FIRST_RANK) ** random()) - FIRST_RANK];
  return (least, most) => Array.from({ length: least + random() * (most - least + 1) }, word).join(" ");
}

const BATCH = 10_000;
const PROJECT_OF = (n: string): string => `'project-' || nullif(${n} % ${PROJECTS + 1}, ${PROJECTS})`;
const AGENT_OF = (n: string): string => `'agent-' || ${n} % ${AGENTS}`;
/** Each statement takes texts, how many came before them, and how many there are in all. */
const BATCHED = `(
  select text, $2 + n as n, now() - interval '730 days' * (1 - ($2 + n) / $3::float8) as at
  from unnest($1::text[]) with ordinality as texts (text, n))`;

/** A finished task has ten events, of which four have words: its brief, a reply, a report and its result. */
const TASKS = `
  with batch as (select *, nextval('agent_os.task_ids') as id from ${BATCHED} texts),
  tasks as (
    insert into agent_os.tasks
      (id, version, title, body, status, approved, assignee, project, priority, created_by, created_at, moved_at, unread, hops)
    select id, 1, left(text, 34), split_part(text, '|', 1), 'done', true, ${AGENT_OF("n / 5")}, ${PROJECT_OF("n")},
      3, 'orchestrator:api', at, at, 0, 0 from batch),
  steps as materialized (
    select id, at, type, split_part(text, '|', part) as words, case when part is not null then gen_random_uuid() end as text_id,
      case when part < 3 then 'orchestrator:api' else 'agent:' || ${AGENT_OF("n / 5")} end as actor
    from batch, unnest(
      '{task.created, task.threaded, task.approved, run.started, task.input, task.input_read, task.reported,
        task.prioritised, task.finished, run.ended}'::text[],
      '{1, null, null, null, 2, null, 3, null, 4, null}'::integer[]) with ordinality as step (type, part, position)
    order by id, position),
  texts as (
    insert into agent_os.event_texts (id, text)
    select text_id, jsonb_build_object('body', words) from steps where text_id is not null)
  insert into agent_os.events (version, at, type, actor, cause, task, text_id)
  select 1, at, type, actor, 'seed', id, text_id from steps`;

/** One in a hundred is private, which is about the 120 lines that each agent may keep. */
const MEMORIES = `
  insert into agent_os.memories (id, kind, text, owner, project, author, at, thread, fingerprint)
  select nextval('agent_os.memory_ids'), 'fact', text, case when n % 101 = 0 then ${AGENT_OF("n")} end,
    ${PROJECT_OF("n / 20")}, ${AGENT_OF("n")}, at, 'thread-' || n / 20, gen_random_uuid() from ${BATCHED} texts`;

const DECISIONS = `
  insert into agent_os.decisions (path, title, status, date, body)
  select 'decisions/' || 1000 + n + (select count(*) from agent_os.decisions) || '-seeded.md',
    left(text, 41), 'accepted', at::date, text from ${BATCHED} texts`;

/**
 * Adds `scale` times the full size, as the owner, through the triggers that index real writes. It locks the
 * search while it runs. The decisions are not in git, so the next push to the company repo removes them.
 */
export async function seedHistory(pool: pg.Pool, scale: number): Promise<void> {
  const write = zipfWriter(Math.round(scale * 1e6));
  const client = await pool.connect();
  // The pool's own limit on a statement's time is too short for these.
  const run = (text: string, values?: unknown[]): Promise<pg.QueryResult> =>
    client.query({ text, values, query_timeout: 600_000 } as pg.QueryConfig);
  async function add(statement: string, full: number, text: () => string): Promise<void> {
    const total = Math.round(full * scale);
    for (let done = 0; done < total; done += BATCH) {
      await run(statement, [Array.from({ length: Math.min(BATCH, total - done) }, text), done, total]);
    }
  }
  try {
    const { rows } = await run("select pg_get_indexdef('agent_os.postings_by_term'::regclass) as definition");
    // Building this index once is far quicker than growing it.
    await run("begin; set local work_mem = '128MB'; set local maintenance_work_mem = '512MB'");
    await run("drop index agent_os.postings_by_term");
    const task = (): string => [write(8, 24), write(2, 8), write(5, 15), write(10, 40)].join(" | ");
    await add(TASKS, FULL_SIZE.events / EVENTS_PER_TASK, task);
    await add(MEMORIES, FULL_SIZE.memories, () => write(5, 20));
    await add(DECISIONS, FULL_SIZE.decisions, () => write(30, 150));
    await run(`${rows[0].definition}; commit`);
    await run("vacuum analyze");
  } finally {
    client.release(true);
  }
}
