import { ERASED, matcherOf, Phrases, type Task, taskLabel } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import type { TextTable } from "./catalog.ts";

/** Rows of one table that may have to change, and what becomes of each text in them. */
export interface Rule {
  where: SQL;
  rewrite(text: string): string;
}

/** What is to be erased. */
export interface Subject {
  /** Set when it is all of one task. */
  task: Task | null;
  rulesFor(table: TextTable): Rule[];
  isIn(text: string): boolean;
}

function sifting({ columns }: TextTable, sieve: string): SQL {
  const all = columns.map((column) => sql`${sql.identifier(column)}::text`);
  return sql`concat_ws(chr(1), ${sql.join(all, sql`, `)}) ~ ${sieve}`;
}

export function wordsSubject(phrases: string[]): Subject {
  const { sieve, erase } = matcherOf(phrases);
  return {
    task: null,
    rulesFor: (table) => [{ where: sifting(table, sieve), rewrite: erase }],
    isIn: (text) => erase(text) !== text,
  };
}

/** A task's own rows lose all their text. Elsewhere, its title goes wherever it is quoted beside its number. */
export function taskSubject(task: Task): Subject {
  const label = `${taskLabel(task.id)}(?![0-9])`;
  const isIn = (text: string): boolean => new RegExp(label).test(text);
  const withoutTitle = Phrases.safeParse([task.title]).success
    ? matcherOf([task.title]).erase
    : (text: string) => text;
  const blank = (text: string): string => text && ERASED;

  function quoting(table: TextTable): Rule {
    if (table.name === "rollbacks")
      return { where: sql`items @> ${JSON.stringify([{ task: task.id }])}`, rewrite: withoutTitle };
    // A transcript or a receipt may quote any part of the task, and nothing needs either.
    const rewrite = ["run_messages", "messages"].includes(table.name) ? blank : withoutTitle;
    return { where: sifting(table, label), rewrite: (text) => (isIn(text) ? rewrite(text) : text) };
  }

  return {
    task,
    isIn,
    rulesFor(table) {
      const own = ownRows(table, task);
      if (!own) return [quoting(table)];
      const others = quoting(table);
      return [
        { where: own, rewrite: blank },
        { ...others, where: sql`(${own}) is not true and ${others.where}` },
      ];
    },
  };
}

function ownRows({ name, hasTask }: TextTable, { id, thread }: Task): SQL | null {
  const runs = sql`select id from agent_os.runs where task = ${id}`;
  switch (name) {
    case "tasks":
      return sql`id = ${id}`;
    case "event_texts":
      return sql`id in (select text_id from agent_os.events where task = ${id})`;
    case "run_messages":
      return sql`run in (${runs})`;
    case "messages":
      return sql`effects->>'task' = ${`${id}`}`;
    case "jobs":
      return sql`(${`${id}`} in (work->>'task', work#>>'{to,task}', work#>>'{message,task}')
        or work#>>'{message,place,threadTs}' = ${thread?.ts ?? null})`;
    // The rest of a run's row is only names, sizes and hashes.
    case "runs":
    case "events":
      return null;
    default:
      return hasTask ? sql`task = ${id}` : null;
  }
}
