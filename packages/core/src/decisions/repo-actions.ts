import { z } from "zod";
import type { ActionRequest } from "../actions/action.ts";
import { literal } from "../text.ts";
import { blockQuote, type DecisionDraft } from "./ruling.ts";

/** The payload of `repo.pull_request`. */
export const FileProposal = z.object({
  path: z.string(),
  /** The whole file. */
  text: z.string(),
  why: z.string(),
  /** The corrections that it takes in, which are retired when it is merged. */
  corrections: z.array(z.int()),
});
export type FileProposal = z.infer<typeof FileProposal>;

const PLAIN_NAME = /^[\p{L}\p{N}_](?:[\p{L}\p{N}_. -]{0,98}[\p{L}\p{N}_])?$/u;

/** Whether `path` is a Markdown file inside `folder`, with nothing in its name that could lead elsewhere. */
export function isMarkdownIn(folder: string, path: string): boolean {
  const isInside = path.startsWith(`${folder}/`) && path.endsWith(".md");
  return isInside && path.split("/").every((name) => PLAIN_NAME.test(name));
}

export function decisionRequest(draft: DecisionDraft, reasoning: string): ActionRequest {
  return {
    class: "repo.decide",
    payload: draft,
    target: draft.title.toLowerCase(),
    title: `record the decision "${draft.title}"`,
    preview: `It would bind every agent:\n\n${blockQuote(draft.words)}\n\nWhy: ${literal(reasoning)}`,
    reasoning,
    outward: false,
    undoable: true,
  };
}

export function pullRequest(proposal: FileProposal): ActionRequest {
  return {
    class: "repo.pull_request",
    payload: proposal,
    target: proposal.path,
    paths: [proposal.path],
    title: `propose a change to ${proposal.path}`,
    preview: literal(proposal.why),
    reasoning: proposal.why,
    outward: false,
    undoable: true,
  };
}
