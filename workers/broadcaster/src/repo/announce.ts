import type { Problem } from "@agent-os/company";
import {
  type Change,
  count,
  type Decision,
  fileNameOf,
  literal,
  notice,
  type Post,
  shorten,
  storable,
} from "@agent-os/core";
import type { Delta, Mirror } from "@agent-os/plane";
import { compareDecisions, type Difference, rulesOf } from "./differences.ts";
import { type Commit, isByPlane, type Push, stampOn } from "./history.ts";

export interface Synced {
  head: string;
  push: Push;
  decisions: Delta<Decision>;
  problems: Problem[];
  /** The company that was replaced may have announced each of these already. */
  isAfterRestore?: boolean | undefined;
}

const PROBLEM_HEADINGS = {
  error: "⚠️ **I could not read these files.** Their last good versions still apply.",
  warning: "🤔 **These files loaded, but need a look.**",
};
const ANNOUNCED_ONE_BY_ONE = 3;
const LISTED = 10;
const PATHS_LOGGED = 50;
/** Past this many, the commits and the summary tell the story, and the log is not flooded. */
const DIFFERENCES_LOGGED = 50;

/** Logs what a sync changed, and tells #ops about decisions and broken files. */
export function announceSync(
  change: Change,
  before: Mirror,
  { head, push, decisions, problems, isAfterRestore }: Synced,
): void {
  const differences = compareDecisions(before.decisions, decisions);
  for (const commit of push.commits) logCommit(change, commit);
  change.record("company.synced", {
    data: {
      from: before.head,
      to: head,
      commits: push.total,
      forced: push.isForced,
      decisions: differences.length,
    },
  });
  for (const { kind, decision, old } of differences.slice(0, DIFFERENCES_LOGGED)) {
    const { path, status, title } = decision;
    const from = old && old.path !== path ? { from: old.path } : {};
    change.record(`decision.${kind}`, { data: { path, status, ...from }, text: { title } });
  }

  const news = differences.filter(({ kind }) => kind !== "renamed");
  const isSummed = news.length > (before.head === null || isAfterRestore ? 0 : ANNOUNCED_ONE_BY_ONE);
  const verb = isAfterRestore ? "since the backup" : "updated";
  const posts = isSummed ? [summary(news, before.head ? verb : "loaded")] : oneByOne(news);
  for (const [severity, heading] of Object.entries(PROBLEM_HEADINGS)) {
    const lines = problems
      .filter((problem) => problem.severity === severity)
      .map(({ path, line, message }) => literal(`${path}, line ${line}: ${message}`));
    if (lines.length === 0) continue;
    // An import is one post, its problems included.
    const earlier = isSummed ? [posts.pop()?.markdown] : [];
    posts.push(
      notice([...earlier, listed(heading, lines, ". `agent-os check` lists them all")].join("\n\n")),
    );
  }
  for (const post of posts) change.post({ named: "ops" }, post);
}

function logCommit(change: Change, commit: Commit): void {
  const { sha, files } = commit;
  const byPlane = isByPlane(commit);
  const author = storable(shorten(commit.commit.author?.name ?? "", 100));
  const paths = files.slice(0, PATHS_LOGGED).map(({ filename }) => filename);
  change.record("repo.committed", {
    data: {
      sha,
      byPlane,
      ...(byPlane && stampOn(commit)),
      paths,
      hasMorePaths: files.length > paths.length,
    },
    text: { body: storable(shorten(commit.commit.message, 2_000)), author },
  });
}

function summary(news: Difference[], verb: string): Post {
  const lines = news.map(({ kind, decision }) => {
    const state = kind === "removed" ? kind : decision.status;
    return literal(shorten(decision.title, 70)) + (state === "accepted" ? "" : ` (${state})`);
  });
  return notice(listed(`📜 **${count(news.length, "decision")} ${verb}**`, lines));
}

/** A record that gives way to a new one, which names it, is no news of its own. */
function oneByOne(news: Difference[]): Post[] {
  const added = news.filter(({ kind }) => kind === "added").map(({ decision }) => decision);
  const successorOf = ({ kind, decision: { status, path } }: Difference): Decision | undefined =>
    kind === "changed" && status === "superseded"
      ? added.find(({ body }) => body.replaceAll("\\", "").includes(fileNameOf(path)))
      : undefined;
  return news
    .filter((difference) => !successorOf(difference))
    .map((difference) =>
      announcement(
        difference,
        news.filter((other) => successorOf(other) === difference.decision),
      ),
    );
}

function announcement(difference: Difference, replaced: Difference[]): Post {
  const { kind, decision, old } = difference;
  const binds = kind !== "removed" && decision.status === "accepted";
  // Chat cannot follow a link to another file of the repo.
  const body = shorten(decision.body, 600).replace(/\[([^\][]*)\]\([^():]*\)/g, "$1");
  const parts = [
    `📜 **${headingOf(difference)}: ${literal(decision.title)}**`,
    (binds || kind === "added") && body,
    ...replaced.map((gone) => `No longer binding: ${literal(gone.decision.title)}`),
  ];
  const rules = binds ? rulesOf(decision) : "";
  const oldRules = old?.status === "accepted" ? rulesOf(old) : "";
  if (rules) parts.push(`**The gate enforces**\n${rules}`);
  if (oldRules && oldRules !== rules) parts.push(`**Until now it enforced**\n${oldRules}`);
  const state = kind === "removed" ? "" : ` · ${decision.status}`;
  return {
    ...notice(parts.filter(Boolean).join("\n\n")),
    footer: `${decision.path}${state} · binds ${binds ? "every agent" : "nobody"}`,
  };
}

function headingOf({ kind, decision: { status }, old }: Difference): string {
  if (kind === "added") return "New decision";
  if (!old || old.status === status) return `Decision ${kind}`;
  return `Decision ${status === "deprecated" ? "revoked" : status}`;
}

function listed(heading: string, lines: string[], whereElse = ""): string {
  const more = lines.length > LISTED ? [`and ${lines.length - LISTED} more${whereElse}`] : [];
  return [heading, ...[...lines.slice(0, LISTED), ...more].map((line) => `- ${line}`)].join("\n");
}
