import { Outage } from "@agent-os/core";
import { z } from "zod";
import { type GitHub, Obstructed, unlessRefused } from "./github.ts";

const Ref = z.object({ object: z.object({ sha: z.string() }) });
const TreeEntry = z.object({
  path: z.string(),
  mode: z.string(),
  sha: z.string(),
  size: z.number().default(0),
});
export type TreeEntry = z.infer<typeof TreeEntry>;
const Listing = z.object({ truncated: z.boolean(), tree: z.array(TreeEntry) });

/** A commit's regular files, by path. */
export type Tree = ReadonlyMap<string, TreeEntry>;

const REGULAR_FILE = /^100/;

export async function tipOf(github: GitHub, branch: string): Promise<string | null> {
  const ref = await github
    .call("GET git/ref/{+ref}", { ref: `heads/${branch}` }, Ref)
    .catch(unlessRefused(404, 409));
  return ref?.object.sha ?? null;
}

/** The latest commit of the company's branch. */
export async function headOf(github: GitHub): Promise<string> {
  const head = await tipOf(github, github.branch);
  if (head) return head;
  throw new Obstructed(
    `GitHub shows no branch ${github.branch} in ${github.repo}. Check the names and the token's access.`,
  );
}

export async function treeOf(github: GitHub, commit: string): Promise<Tree> {
  const { tree, truncated } = await github.call(
    "GET git/trees/{commit}",
    { commit, recursive: "1" },
    Listing,
  );
  // A partial listing would read as deleted decisions.
  if (truncated)
    throw new Outage("The company repo has too many files for GitHub to list. Move the rest out of it.");
  return new Map(tree.filter(({ mode }) => REGULAR_FILE.test(mode)).map((entry) => [entry.path, entry]));
}

export async function base64Of(github: GitHub, sha: string): Promise<string> {
  return (await github.call("GET git/blobs/{sha}", { sha }, z.object({ content: z.string() }))).content;
}

/** A file as it was saved, byte order mark and all. Null if there is none. */
export async function savedText(github: GitHub, tree: Tree, path: string): Promise<string | null> {
  const entry = tree.get(path);
  return entry ? Buffer.from(await base64Of(github, entry.sha), "base64").toString() : null;
}
