import { oneLine, shorten } from "@agent-os/core";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";

/** Inline parsing is quadratic at worst, and no name, value or description needs more. */
const MAX_CHARACTERS = 1_000;
const MARKUP = /[\\*_`[<&]/;

/** The words of a phrase, without its emphasis, link targets, HTML or struck-out parts. */
export function plain(markdown: string): string {
  const phrase = shorten(oneLine(markdown), MAX_CHARACTERS).replace(/~~.*?~~/g, "");
  if (!MARKUP.test(phrase)) return oneLine(phrase);
  // Inside a heading, a phrase such as "1. Use git" cannot be taken for a list.
  return oneLine(textOf(fromMarkdown(`# ${phrase} #`), { includeHtml: false }));
}
