import {
  type ActionRequest,
  type FileProposal,
  isMarkdownIn,
  LIMITS,
  pullRequest,
  textUpTo,
} from "@agent-os/core";
import { z } from "zod";
import { type ToolContext, ToolMistake } from "./tool.ts";

export const FileEdit = z.object({
  path: textUpTo(200),
  text: textUpTo(LIMITS.textCharacters).min(1).describe("The whole file"),
  why: textUpTo(500).min(1),
});

/** A pull request on one Markdown file, which must be in `folder`. */
export async function proposeFile(
  folder: string,
  proposal: FileProposal,
  { desk }: ToolContext,
): Promise<ActionRequest> {
  if (!isMarkdownIn(folder, proposal.path)) {
    throw new ToolMistake(
      `You may only change Markdown under ${folder}/. Give a path like ${folder}/name.md.`,
    );
  }
  if ((await desk.file(proposal.path))?.trim() === proposal.text) {
    throw new ToolMistake("The file already says exactly that. Change it, or finish.");
  }
  return pullRequest({ ...proposal, text: `${proposal.text}\n` });
}
