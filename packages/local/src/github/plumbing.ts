import { z } from "zod";
import { git } from "../git.ts";

export const OBJECT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
export const ObjectId = z.string().regex(OBJECT_ID);
export const Person = z.object({ name: z.string().min(1), email: z.string().min(1) });
export type Person = z.infer<typeof Person>;

/** Who GitHub says made a commit when the request names nobody. */
const GITHUB: Person = { name: "GitHub", email: "noreply@github.com" };

/** Git's output as text. None of the user's hooks run, since nothing done on GitHub would run them. */
export async function run(dir: string, args: string[], options?: Parameters<typeof git>[2]): Promise<string> {
  const output = await git(dir, ["-c", "core.hooksPath=/dev/null", "--literal-pathspecs", ...args], options);
  return output.toString().trimEnd();
}

export function succeeds(command: Promise<unknown>): Promise<boolean> {
  return command.then(
    () => true,
    () => false,
  );
}

export function isAncestor(dir: string, older: string, newer: string): Promise<boolean> {
  return succeeds(run(dir, ["merge-base", "--is-ancestor", older, newer]));
}

export interface NewCommit {
  message: string;
  tree: string;
  parents: string[];
  author?: Person | undefined;
  committer?: Person | undefined;
}

export function writeCommit(dir: string, commit: NewCommit): Promise<string> {
  const { message, tree, parents, author = GITHUB, committer = author } = commit;
  const env = {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_COMMITTER_NAME: committer.name,
    GIT_COMMITTER_EMAIL: committer.email,
  };
  const args = ["commit-tree", "--no-gpg-sign", tree, ...parents.flatMap((parent) => ["-p", parent])];
  return run(dir, args, { input: `${message.trimEnd()}\n`, env });
}
