import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { oneLine, shorten } from "../text.ts";

/** A decision is in every run of every agent, so it is kept short. */
export const MAX_DECISION_CHARACTERS = 4_000;

/** A decision that is not yet a file. Its title and words are plain text. */
export const DecisionDraft = z.object({
  title: z.string(),
  words: z.string(),
  /** Further fields for its front matter. */
  frontMatter: z.record(z.string(), z.unknown()).optional(),
});
export type DecisionDraft = z.infer<typeof DecisionDraft>;

/** A change to the company's decisions, which becomes one commit. Records are named by path. */
export const Ruling = z.discriminatedUnion("type", [
  z.object({ type: z.literal("decide"), draft: DecisionDraft }),
  z.object({ type: z.literal("supersede"), path: z.string(), draft: DecisionDraft }),
  z.object({ type: z.literal("revoke"), path: z.string(), reason: z.string() }),
]);
export type Ruling = z.infer<typeof Ruling>;

/** The first line names it, unless a title is given. */
export function draftOf(words: string, title = words.trim().split("\n", 1)[0] ?? ""): DecisionDraft {
  const line = oneLine(title.replace(/\p{Cc}/gu, " ")).replace(/(?<!\.)\.$/, "");
  return { title: shorten(line, LIMITS.titleCharacters / 2) || "Untitled", words: words.trim() };
}

/** Text as a Markdown quote, in which no heading or fence can outlast it. */
export function blockQuote(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}
