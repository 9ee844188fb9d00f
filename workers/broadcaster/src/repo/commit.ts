import { Outage } from "@agent-os/core";
import { z } from "zod";
import { type GitHub, GitHubRefusal } from "./github.ts";
import { findStamped, PLANE, readCommit, type Stamp, subjectOf, trailersOf } from "./history.ts";
import { headOf, type Tree, treeOf } from "./tree.ts";

/** A file's new text, or a blob that the repo already has. A null `sha` deletes it. */
export type FileWrite = { path: string; mode?: string } & ({ content: string } | { sha: string | null });

export interface Edit {
  subject: string;
  body?: string;
  files: FileWrite[];
}

export interface Intent extends Stamp {
  /** No commit with its key can be older. */
  askedAt: Date;
}

const Created = z.object({ sha: z.string() });
const RACES = 5;

/**
 * Commits to the company's branch, unless a commit with this key is already on it. Returns the commit.
 * `edit` is asked again whenever someone else's commit gets in first.
 */
export async function commitOnce(
  github: GitHub,
  intent: Intent,
  edit: (tree: Tree) => Promise<Edit>,
): Promise<string> {
  let head = await headOf(github);
  for (let race = 0; race < RACES; race++) {
    // An earlier attempt that is still in flight cannot land unseen: it would move the head, and fail this one.
    const earlier = await findStamped(github, head, intent.key, intent.askedAt);
    if (earlier) return earlier;
    const sha = await writeCommit(github, head, intent, await edit(await treeOf(github, head)));
    try {
      await github.call(
        "PATCH git/refs/{+ref}",
        { ref: `heads/${github.branch}`, sha, force: false },
        z.unknown(),
      );
      return sha;
    } catch (error) {
      if (!(error instanceof GitHubRefusal)) throw error;
      const latest = await headOf(github);
      if (latest === head && !/fast.forward/i.test(error.message)) throw error;
      head = latest;
    }
  }
  throw new Outage("Other commits keep reaching the company repo first.");
}

/** A commit that no branch has yet. */
export async function writeCommit(github: GitHub, parent: string, stamp: Stamp, edit: Edit): Promise<string> {
  const base_tree = (await readCommit(github, parent)).commit.tree.sha;
  const entries = edit.files.map((file) => ({ mode: "100644", type: "blob", ...file }));
  const tree = await github.call("POST git/trees", { base_tree, tree: entries }, Created);
  const message = [subjectOf(edit.subject), edit.body, trailersOf(stamp)].filter(Boolean).join("\n\n");
  const commit = { message, tree: tree.sha, parents: [parent], author: PLANE, committer: PLANE };
  return (await github.call("POST git/commits", commit, Created)).sha;
}
