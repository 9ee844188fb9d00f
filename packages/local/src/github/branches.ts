import { readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { git } from "../git.ts";

export const HEADS = "refs/heads/";
const POLL_MS = 100;

export interface Push {
  before: string | undefined;
  after: string | undefined;
}

export interface WatchedBranch {
  name: string;
  /** The commit that the branch is at now. Any move is announced before this resolves. */
  head(): Promise<string | undefined>;
  close(): Promise<void>;
}

/** Every branch's commit, by name. */
export async function branchHeads(dir: string): Promise<Map<string, string>> {
  const listing = await git(dir, ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", HEADS]);
  const lines = listing.toString().split("\n").filter(Boolean);
  return new Map(lines.map((line) => line.split(" ") as [string, string]));
}

/** Follows the checked-out branch. Git is run only after one of the files that can hold the ref has changed. */
export async function watchBranch(dir: string, onPush: (push: Push) => void): Promise<WatchedBranch> {
  const { name, gitDir } = await checkedOut(dir);
  let seen = await fingerprint(gitDir, name);
  let current = (await branchHeads(dir)).get(name);

  async function look(): Promise<string | undefined> {
    const latest = await fingerprint(gitDir, name);
    if (latest === seen) return current;
    const before = current;
    current = (await branchHeads(dir)).get(name);
    seen = latest;
    if (current !== before) onPush({ before, after: current });
    return current;
  }

  // One look at a time, so that a commit is announced once and in order.
  let looking: Promise<unknown> = Promise.resolve();
  function head(): Promise<string | undefined> {
    const result = looking.then(look);
    // A failed look is repeated by the next poll, and a request that meets it is told why.
    looking = result.catch(() => {});
    return result;
  }

  const timer = setInterval(head, POLL_MS).unref();
  return {
    name,
    head,
    async close() {
      clearInterval(timer);
      await looking;
    },
  };
}

async function checkedOut(dir: string): Promise<{ name: string; gitDir: string }> {
  const paths = await git(dir, ["rev-parse", "--git-common-dir", "--show-prefix"]);
  const [gitDir = "", prefix] = paths.toString().split("\n");
  // Git would otherwise serve whichever repo the folder happens to sit in.
  if (prefix) throw new Error(`${dir} is a folder inside another git repo. Run "git init" in it and commit.`);
  const name = (await git(dir, ["branch", "--show-current"])).toString().trim();
  if (!name) throw new Error(`${dir} has no branch checked out. Run "git switch BRANCH" in it.`);
  return { name, gitDir: resolve(dir, gitDir) };
}

/** Git keeps a ref in a file of its own, in a reftable or in packed-refs. Any of them may be absent. */
async function fingerprint(gitDir: string, branch: string): Promise<string> {
  const parts = await Promise.allSettled([
    readFile(join(gitDir, HEADS, branch), "utf8"),
    readFile(join(gitDir, "reftable", "tables.list"), "utf8"),
    stat(join(gitDir, "packed-refs")).then(({ ino, mtimeMs }) => `${ino} ${mtimeMs}`),
  ]);
  return parts.map((part) => (part.status === "fulfilled" ? part.value : "")).join("|");
}
