import { oneLine, shorten, storable } from "@agent-os/core";
import pMap from "p-map";
import { z } from "zod";
import { type GitHub, unlessRefused } from "./github.ts";

const Person = z.object({ name: z.string(), email: z.string(), date: z.coerce.date() });
const Commit = z.object({
  sha: z.string(),
  parents: z.array(z.object({ sha: z.string() })),
  commit: z.object({
    message: z.string(),
    tree: z.object({ sha: z.string() }),
    author: Person.pick({ name: true }).nullable(),
    committer: Person.nullable(),
  }),
  files: z.array(z.object({ filename: z.string() })).default([]),
});
export type Commit = z.infer<typeof Commit>;
const Comparison = z.object({ status: z.string(), total_commits: z.int(), commits: z.array(Commit) });

/** What makes a commit of the plane's happen once, and says on whose word. */
export interface Stamp {
  key: string;
  actor: string;
}

export const PLANE = { name: "Agent OS", email: "agent-os@noreply.invalid" };
/** GitHub itself commits a merge. A commit that was amended or rebased by hand has another committer. */
const PLANE_COMMITTERS = [PLANE.email, "noreply@github.com"];
const TRAILERS = /\n\nAgent-OS-Actor: (\S+)\nAgent-OS-Key: (\S+)\s*$/;

/** As many as a Worker may have open. */
export const CONNECTIONS = 6;
const COMMITS_LOGGED = 50;
const PAGE = 100;
const PAGES_SEARCHED = 20;
const CLOCK_SKEW_MS = 3_600_000;

export function subjectOf(words: string): string {
  return shorten(oneLine(words), 72);
}

export function trailersOf({ key, actor }: Stamp): string {
  return `Agent-OS-Actor: ${actor}\nAgent-OS-Key: ${key}`;
}

export function stampOn({ commit }: Commit): Stamp | null {
  const [, actor, key] = TRAILERS.exec(storable(commit.message)) ?? [];
  return actor && key ? { actor, key } : null;
}

export function isByPlane(commit: Commit): boolean {
  return stampOn(commit) !== null && PLANE_COMMITTERS.includes(commit.commit.committer?.email ?? "");
}

export function readCommit(github: GitHub, sha: string): Promise<Commit> {
  return github.call("GET commits/{sha}", { sha }, Commit);
}

/** The commit that carries `key`, if one was made at or below `head` since it was asked for. */
export async function findStamped(
  github: GitHub,
  head: string,
  key: string,
  askedAt: Date,
): Promise<string | null> {
  for (let page = 1; page <= PAGES_SEARCHED; page++) {
    const commits = await github.call("GET commits", { sha: head, per_page: PAGE, page }, z.array(Commit));
    const found = commits.find((commit) => stampOn(commit)?.key === key);
    const oldest = commits[PAGE - 1]?.commit.committer?.date.getTime() ?? 0;
    if (found || oldest < askedAt.getTime() - CLOCK_SKEW_MS) return found?.sha ?? null;
  }
  return null;
}

export interface Push {
  /** The newest, oldest first, with their files. */
  commits: Commit[];
  total: number;
  isForced: boolean;
}

/** What took the branch to `head`. With no earlier commit to compare it with, that is the head alone. */
export async function readPush(github: GitHub, base: string | null, head: string): Promise<Push> {
  // GitHub refuses to compare with a commit that it has dropped, and to show a very large one.
  const compared =
    base === null
      ? null
      : await github
          .call("GET compare/{base}...{head}", { base, head }, Comparison)
          .catch(unlessRefused(404, 422));
  const listed =
    compared?.commits ?? (await github.call("GET commits", { sha: head, per_page: 1 }, z.array(Commit)));
  const commits = await pMap(
    listed.slice(-COMMITS_LOGGED),
    async (commit) => (await readCommit(github, commit.sha).catch(unlessRefused(422))) ?? commit,
    { concurrency: CONNECTIONS },
  );
  return {
    commits,
    total: compared?.total_commits ?? 1,
    isForced: base !== null && compared?.status !== "ahead",
  };
}
