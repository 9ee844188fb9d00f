import type { Decision } from "../decision.ts";
import { count, literal, shorten } from "../text.ts";
import { decisionNumber, decisionReference } from "./numbering.ts";
import { blockQuote, type Ruling } from "./ruling.ts";

export type DecisionHeading = Omit<Decision, "body">;

const ON_A_SCREEN = 10;
const BODY_CHARACTERS = 2_500;

export function decisionLine({ path, title, status }: DecisionHeading): string {
  const state = status === "accepted" ? "" : ` (${status})`;
  return `**${literal(decisionReference(path))}** ${literal(shorten(title, 70))}${state}`;
}

/** The newest of those that bind. `waiting` rulings are not in git yet. */
export function decisionList(decisions: DecisionHeading[], waiting: number): string {
  const binding = decisions
    .filter(({ status }) => status === "accepted")
    .sort(
      (a, b) => (decisionNumber(b.path) ?? 0) - (decisionNumber(a.path) ?? 0) || (a.path < b.path ? 1 : -1),
    );
  const [newest] = binding;
  const queued =
    waiting > 0 ? [`⏳ ${count(waiting, "change")} not committed yet. \`status\` says why.`] : [];
  if (!newest) return ["No decision is in force. Make one with `decide: …`.", ...queued].join("\n\n");

  const lines = binding.slice(0, ON_A_SCREEN).map((decision) => `- ${decisionLine(decision)}`);
  if (binding.length > ON_A_SCREEN) lines.push(`- and ${binding.length - ON_A_SCREEN} older`);
  const others = decisions.length - binding.length;
  const heading = `📜 **${count(binding.length, "decision")} in force**${others > 0 ? ` · ${others} not` : ""}`;
  const hint = `\`decision ${decisionReference(newest.path)}\` opens one. \`decisions about …\` searches them all.`;
  return [[heading, ...lines].join("\n"), ...queued, hint].join("\n\n");
}

export function decisionMatches(query: string, found: DecisionHeading[]): string {
  const subject = `"${literal(shorten(query, 60))}"`;
  if (found.length === 0) return `No decision mentions ${subject}. \`decisions\` lists the newest.`;
  const lines = found.slice(0, ON_A_SCREEN).map((decision) => `- ${decisionLine(decision)}`);
  return [`📜 **Decisions about ${subject}**`, ...lines].join("\n");
}

export function decisionPage({ path, title, status, date, body }: Decision): string {
  const facts = [status, date, status === "accepted" ? "binds every agent" : "binds nobody", literal(path)];
  const text = body && blockQuote(shorten(body, BODY_CHARACTERS).replace(/^> ?/gm, ""));
  return [`📜 **${literal(title)}**`, facts.filter(Boolean).join(" · "), text].filter(Boolean).join("\n\n");
}

/** Says exactly what will be committed. Words that the orchestrator has just typed need no repeating. */
export function rulingReceipt(ruling: Ruling, earlier?: DecisionHeading, quotesWords = false): string {
  const old = earlier ? decisionLine(earlier) : "";
  if (ruling.type === "revoke") return `📜 Revoking ${old}. It binds until that is committed.`;
  const { title, words } = ruling.draft;
  return [
    `📜 Committing a decision: **${literal(title)}**`,
    quotesWords && blockQuote(words),
    old && `It supersedes ${old}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
