import { z } from "zod";
import { type GitHub, unlessRefused } from "./github.ts";

const Pull = z.object({
  number: z.int(),
  state: z.enum(["open", "closed"]),
  merged: z.boolean().default(false),
  merge_commit_sha: z.string().nullable(),
  head: z.object({ ref: z.string(), sha: z.string() }),
  base: z.object({ ref: z.string() }),
});
export type Pull = z.infer<typeof Pull>;

export function readPull(github: GitHub, number: number): Promise<Pull> {
  return github.call("GET pulls/{number}", { number }, Pull);
}

/** The branch's pull request, opened now unless an earlier attempt did so. */
export async function openPull(github: GitHub, branch: string, title: string, body: string): Promise<Pull> {
  const [owner] = github.repo.split("/");
  const [earlier] = await github.call(
    "GET pulls",
    { head: `${owner}:${branch}`, state: "all" },
    z.array(Pull),
  );
  return earlier ?? github.call("POST pulls", { title, body, head: branch, base: github.branch }, Pull);
}

export async function closePull(github: GitHub, { number }: Pull): Promise<void> {
  await github.call("PATCH pulls/{number}", { number, state: "closed" }, Pull);
}

/** GitHub may be set to do this by itself. */
export async function deleteBranch(github: GitHub, { head }: Pull): Promise<void> {
  await github
    .call("DELETE git/refs/{+ref}", { ref: `heads/${head.ref}` }, z.unknown())
    .catch(unlessRefused(404, 422));
}
