import { type Action, type Executed, Hopeless, literal } from "@agent-os/core";
import type { Job } from "@agent-os/runtime";
import { z } from "zod";
import { type GitHub, GitHubRefusal } from "./github.ts";
import { subjectOf, trailersOf } from "./history.ts";
import { deleteBranch, type Pull, readPull } from "./pulls.ts";
import { syncCompany } from "./sync.ts";

/** The payload of `repo.merge`. `sha` is the commit whose diff the orchestrator was shown. */
const ReviewedPull = z.object({
  number: z.int(),
  sha: z.string(),
  path: z.string(),
  corrections: z.array(z.int()),
});
export type ReviewedPull = z.infer<typeof ReviewedPull>;

export async function mergePullRequest(job: Job, github: GitHub, action: Action): Promise<Executed> {
  const reviewed = ReviewedPull.parse(action.request.payload);
  const { number, sha, path, corrections } = reviewed;
  const pull = await readPull(github, number);
  if (pull.head.sha !== sha || pull.base.ref !== github.branch) throw moved(number);
  const commit = (pull.merged && pull.merge_commit_sha) || (await squash(github, pull, reviewed, action));
  // No run may start without both the corrections and the skill that replaces them.
  await syncCompany(job, github);
  await deleteBranch(github, pull);
  return {
    result: `Merged pull request ${number}. The next run has the new ${literal(path)}.`,
    undo: { commit, corrections },
    mergedCorrections: corrections,
  };
}

async function squash(
  github: GitHub,
  pull: Pull,
  { number, sha, path }: ReviewedPull,
  action: Action,
): Promise<string> {
  if (pull.state === "closed")
    throw new Hopeless(`Pull request ${number} has been closed. Ask for a new one.`);
  const stamp = trailersOf({ key: action.id, actor: `agent:${action.agent}` });
  const merge = {
    number,
    sha,
    merge_method: "squash",
    commit_title: `${subjectOf(`Revise ${path}`)} (#${number})`,
    commit_message: `${action.request.reasoning}\n\n${stamp}`,
  };
  try {
    return (await github.call("PUT pulls/{number}/merge", merge, z.object({ sha: z.string() }))).sha;
  } catch (error) {
    if (!(error instanceof GitHubRefusal)) throw error;
    if (error.status === 409) throw moved(number);
    // A lost race, or a merge by an attempt that timed out, is settled by trying again.
    if (/base branch was modified/i.test(error.message) || (await readPull(github, number)).merged) {
      throw new Error("The company's branch moved during the merge. Ask for it again.");
    }
    if (!/not mergeable|conflict/i.test(error.message)) throw error;
    throw new Hopeless(
      `Pull request ${number} conflicts with a later change, so nothing was merged. Ask for a new one.`,
    );
  }
}

function moved(number: number): Hopeless {
  return new Hopeless(
    `Pull request ${number} has changed since you saw it, so I did not merge it. Ask for a new one.`,
  );
}
