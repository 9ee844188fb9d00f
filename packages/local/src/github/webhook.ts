import { sign } from "@octokit/webhooks-methods";
import { HEADS, type Push } from "./branches.ts";

const NO_COMMIT = "0".repeat(40);
const TIMEOUT_MS = 10_000;

export interface Delivery extends Push {
  url: string;
  secret: string;
  repo: string;
  branch: string;
  signal: AbortSignal;
}

/** One attempt, whatever comes of it: GitHub never redelivers by itself. */
export async function deliverPush({
  url,
  secret,
  repo,
  branch,
  before,
  after,
  signal,
}: Delivery): Promise<void> {
  const [owner, name] = repo.split("/");
  const body = JSON.stringify({
    ref: HEADS + branch,
    before: before ?? NO_COMMIT,
    after: after ?? NO_COMMIT,
    created: !before,
    deleted: !after,
    repository: { name, full_name: repo, private: true, owner: { login: owner }, default_branch: branch },
  });
  const headers = {
    "content-type": "application/json",
    "user-agent": "GitHub-Hookshot/stand-in",
    "x-github-event": "push",
    "x-github-delivery": crypto.randomUUID(),
    "x-hub-signature-256": await sign(secret, body),
  };
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
  await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: deadline })
    .then((response) => response.body?.cancel())
    .catch(() => {});
}
