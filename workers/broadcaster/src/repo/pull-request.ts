import { MAX_FILE_BYTES } from "@agent-os/company";
import {
  type Action,
  type Executed,
  FileProposal,
  Hopeless,
  isMarkdownIn,
  literal,
  memoryLabel,
  shorten,
  storable,
} from "@agent-os/core";
import { ownCorrections } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";
import { z } from "zod";
import { writeCommit } from "./commit.ts";
import type { GitHub } from "./github.ts";
import { readCommit, stampOn } from "./history.ts";
import type { ReviewedPull } from "./merge.ts";
import { closePull, deleteBranch, openPull, readPull } from "./pulls.ts";
import { showDiff } from "./show-diff.ts";
import { headOf, savedText, tipOf, treeOf } from "./tree.ts";

const Opened = z.object({ number: z.int(), sha: z.string() });

/** Opens a pull request on one file, and asks to merge exactly that commit. */
export async function openPullRequest({ database }: Job, github: GitHub, action: Action): Promise<Executed> {
  const { agent, id } = action;
  const proposal = FileProposal.parse(action.request.payload);
  const { path, why } = proposal;
  if (![`agents/${agent}`, "knowledge"].some((folder) => isMarkdownIn(folder, path))) {
    throw new Hopeless(`${path} is not Markdown in agents/${agent}/ or knowledge/. Choose a file there.`);
  }
  const branch = `agent-os/${agent}-${id.slice(0, 8)}`;
  const subject = `Revise ${path}`;
  const { sha, diff } = await commitToBranch(github, action, { branch, subject, ...proposal });
  const { number } = await openPull(
    github,
    branch,
    shorten(subject, 250),
    literal(why).replaceAll("@", "@\u200B"),
  );

  const corrections = await ownCorrections(database.session, agent, proposal.corrections);
  const retired = corrections.map(({ id, text }) => `- ${memoryLabel(id)} ${literal(shorten(text, 120))}`);
  const payload: ReviewedPull = { number, sha, path, corrections: corrections.map(({ id }) => id) };
  const preview = [
    literal(why),
    diff,
    retired.length > 0 && ["This takes the place of your corrections:", ...retired].join("\n"),
    `Pull request ${number}, commit ${sha.slice(0, 7)}`,
  ];
  return {
    result: `Opened pull request ${number}.`,
    undo: { number, sha },
    followUp: {
      ...action.request,
      class: "repo.merge",
      payload,
      title: `merge a change to ${path}`,
      preview: preview.filter(Boolean).join("\n\n"),
    },
  };
}

async function commitToBranch(
  github: GitHub,
  { id, agent }: Action,
  { branch, subject, path, text, why }: FileProposal & { branch: string; subject: string },
): Promise<{ sha: string; diff: string }> {
  const earlier = await tipOf(github, branch).then((tip) => (tip ? readCommit(github, tip) : null));
  if (earlier && stampOn(earlier)?.key !== id)
    throw new Hopeless(`Someone else has pushed to ${branch}. Propose it again.`);
  const base = earlier?.parents[0]?.sha ?? (await headOf(github));
  const tree = await treeOf(github, base);
  if ((tree.get(path)?.size ?? 0) > MAX_FILE_BYTES)
    throw new Hopeless(`${path} is too large to review. Split it.`);
  const diff = showDiff(storable((await savedText(github, tree, path)) ?? ""), text);
  if (earlier) return { sha: earlier.sha, diff };

  const edit = { subject, body: why, files: [{ path, content: text }] };
  const sha = await writeCommit(github, base, { key: id, actor: `agent:${agent}` }, edit);
  await github.call("POST git/refs", { ref: `refs/heads/${branch}`, sha }, z.unknown());
  return { sha, diff };
}

export async function closePullRequest(github: GitHub, action: Action): Promise<string> {
  const { number, sha } = Opened.parse(action.undo);
  const pull = await readPull(github, number);
  if (pull.merged) return `Pull request ${number} was merged, which is undone separately.`;
  if (pull.state === "open") await closePull(github, pull);
  // A branch that someone has added to holds their work.
  if (pull.head.sha === sha) await deleteBranch(github, pull);
  return `Closed pull request ${number}.`;
}
