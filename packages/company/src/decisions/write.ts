import { blockQuote, type DecisionDraft, fileNameOf, Hopeless } from "@agent-os/core";
import { stringify } from "yaml";
import { readDecision } from "./decision.ts";

export interface NewRecord extends DecisionDraft {
  path: string;
  /** YYYY-MM-DD. */
  date: string;
  threadUrl: string | null;
  /** The path of the record that it replaces. */
  supersedes: string | null;
}

/** The file of an accepted decision. It reads back with this title and status whatever the words are. */
export function writeDecision(record: NewRecord): string {
  const { path, title, date } = record;
  // Under the title, words such as "Status: rejected" would be read as the record's own.
  const isMisread = ["accepted", "deprecated"].some((status) => {
    const { decision, problems } = readDecision(path, render(record, status, false));
    return (
      problems.length > 0 || decision?.title !== title || decision.status !== status || decision.date !== date
    );
  });
  const text = render(record, "accepted", isMisread);
  const { decision, problems } = readDecision(path, text);
  if (decision?.title === title && decision.status === "accepted") return text;
  const cause = problems[0]?.message ?? "Its title or status would change.";
  throw new Hopeless(`Those words would not read back as a decision, so reword them. ${cause}`);
}

/** A link from one file in `decisions/` to another. */
export function linkBetween(from: string, to: string): string {
  const up = "../".repeat(from.split("/").length - 2);
  const target = encodeURI(up + to.slice("decisions/".length)).replace(/[()#?]/g, percentEncoded);
  return `[${escaped(fileNameOf(to))}](${target})`;
}

function render(record: NewRecord, status: string, setsWordsApart: boolean): string {
  const { path, date, threadUrl, supersedes, frontMatter } = record;
  const title = escaped(record.title);
  const own = { ...(setsWordsApart && { title }), status, date };
  return `${[
    `---\n${stringify({ ...own, ...frontMatter, ...own }, { lineWidth: 0, blockQuote: false })}---`,
    setsWordsApart ? "## Decision" : `# ${title}`,
    blockQuote(record.words),
    supersedes && `Supersedes ${linkBetween(path, supersedes)}.`,
    threadUrl && `Decided in [this thread](${threadUrl}).`,
  ]
    .filter(Boolean)
    .join("\n\n")}\n`;
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<~]|&(?=\S)|(?<!\w)#/g, "\\$&");
}

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16)}`;
}
