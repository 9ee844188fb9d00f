import { isDecisionFile, retireDecision, writeDecision } from "@agent-os/company";
import {
  decisionReference,
  Hopeless,
  literal,
  nextDecisionPath,
  type Ruling,
  type Thread,
  threadUrl,
  type WorkOf,
} from "@agent-os/core";
import { postForJob, readChatState } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";
import { commitOnce, type Edit, type FileWrite, type Intent } from "./commit.ts";
import { type GitHub, GitHubRefusal } from "./github.ts";
import { readCommit } from "./history.ts";
import { syncCompany } from "./sync.ts";
import { savedText, type Tree } from "./tree.ts";
import { waitingVisibly } from "./waiting.ts";

/** Carries out what the orchestrator said, and tells them how it went. The sync announces it. */
export async function decide(job: Job, github: GitHub, work: WorkOf<"decide">): Promise<void> {
  const { ruling, key, actor, thread, replyTo } = work;
  const to = replyTo ?? { named: "ops" };
  const intent = { key, actor, askedAt: job.lease.createdAt };
  try {
    const { path } = await waitingVisibly(job, to, () =>
      commitRuling(job, github, { ruling, intent, thread }),
    );
    const outcome =
      ruling.type === "revoke" ? "no longer binds anyone" : "is committed, and binds every agent";
    const markdown = `✅ Decision ${literal(decisionReference(path))} ${outcome}.`;
    if (replyTo) await postForJob(job, { to, markdown, finishes: true });
  } catch (error) {
    // What GitHub refuses is parked, so that `retry` can commit it once the cause is fixed.
    if (!(error instanceof Hopeless) || error instanceof GitHubRefusal) throw error;
    const what = literal("draft" in ruling ? ruling.draft.title : `revoke ${decisionReference(ruling.path)}`);
    const markdown = `⚠️ I did not commit "${what}". ${literal(error.message)}`;
    await postForJob(job, { to, markdown, finishes: true });
  }
}

/** Commits and mirrors a ruling. `path` is the record that it made or revoked. */
export async function commitRuling(
  job: Job,
  github: GitHub,
  { ruling, intent, thread }: { ruling: Ruling; intent: Intent; thread: Thread | null },
): Promise<{ commit: string; path: string }> {
  const { workspace, timeZone } = await readChatState(job.database.session, null);
  const provenance = {
    date: new Intl.DateTimeFormat("en-CA", { timeZone }).format(intent.askedAt),
    threadUrl: thread && workspace?.team === thread.team ? threadUrl(workspace, thread) : null,
  };
  const commit = await commitOnce(github, intent, (tree) => editFor(github, tree, ruling, provenance));
  await syncCompany(job, github);
  if (ruling.type === "revoke") return { commit, path: ruling.path };
  // An earlier attempt may have chosen the number.
  const paths = (await readCommit(github, commit)).files.map(({ filename }) => filename);
  return { commit, path: paths.find((path) => !("path" in ruling) || path !== ruling.path) ?? "" };
}

async function editFor(
  github: GitHub,
  tree: Tree,
  ruling: Ruling,
  provenance: { date: string; threadUrl: string | null },
): Promise<Edit> {
  const retiring = async (path: string, successor: string | null): Promise<FileWrite> => {
    const saved = await savedText(github, tree, path);
    if (saved === null) throw new Hopeless(`${path} has been moved or deleted. Check \`decisions\`.`);
    return { path, content: retireDecision(path, saved, successor) };
  };
  if (ruling.type === "revoke") {
    const subject = `Revoke decision ${decisionReference(ruling.path)}`;
    return { subject, body: ruling.reason, files: [await retiring(ruling.path, null)] };
  }
  const { draft } = ruling;
  const path = nextDecisionPath([...tree.keys()].filter(isDecisionFile), draft.title);
  const supersedes = ruling.type === "supersede" ? ruling.path : null;
  const record = { path, content: writeDecision({ ...draft, ...provenance, path, supersedes }) };
  return {
    subject: `Decide: ${draft.title}`,
    files: supersedes ? [record, await retiring(supersedes, path)] : [record],
  };
}
