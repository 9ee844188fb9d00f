import type { Nodes, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import type { Findings } from "../problem.ts";

/** Inline syntax is left for `plain`, which reads only the few phrases that matter. */
const INLINE_SYNTAX = [
  ...["attention", "autolink", "characterEscape", "characterReference", "codeText", "hardBreakEscape"],
  ...["htmlText", "labelEnd", "labelStartImage", "labelStartLink"],
];
const BLOCKS_ONLY = {
  extensions: [gfmTable(), { disable: { null: INLINE_SYNTAX } }],
  mdastExtensions: [gfmTableFromMarkdown()],
};
const WINDOW_LINES = 125;
/** A block that ends this many blank lines before its window does is taken to be whole. */
const CLOSING_GAP = 50;
const MAX_BLOCK_LINES = 2_000;
const TOO_DEEP = /^(?:\s*(?:>|[-*+]\s|\d+[.)]\s)){20}|^\s{100,}(?:[-*+]|\d+[.)])\s/;
const THEMATIC_BREAK = /^\s*(?:-[\s-]*|\*[\s*]*)$/;

/**
 * The top-level blocks, or null after reporting why there are none. The parser's time grows with the square
 * of the number of lists and quotes it is given, so it gets a window of lines at a time.
 */
export function parseBlocks(markdown: string, findings: Findings): RootContent[] | null {
  const lines = markdown.split("\n").map((line) => line.trimEnd());
  const tooDeep = lines.findIndex((line) => TOO_DEEP.test(line) && !THEMATIC_BREAK.test(line));
  if (tooDeep >= 0) {
    findings.error(tooDeep + 1, "Lists or quotes are nested too deeply here. Flatten them.");
    return null;
  }
  const blocks: RootContent[] = [];
  let size = WINDOW_LINES;
  for (let start = 0; start < lines.length; ) {
    const end = start + size;
    const parsed = fromMarkdown(lines.slice(start, end).join("\n"), BLOCKS_ONLY).children;
    for (const block of parsed) shift(block, start);
    // The window may have cut its last block short, so the next window starts there.
    const isCut = end < lines.length && end - (parsed.at(-1)?.position?.end.line ?? -end) < CLOSING_GAP;
    const cut = isCut ? parsed.pop() : undefined;
    blocks.push(...parsed);
    const fillsWindow = cut !== undefined && lineOf(cut) - 1 === start;
    if (fillsWindow && size >= MAX_BLOCK_LINES) {
      const cause = `One list, table, paragraph or code block runs on for ${MAX_BLOCK_LINES} lines from here.`;
      findings.error(start + 1, `${cause} Close it, or break it up with headings.`);
      return null;
    }
    size = fillsWindow ? size * 2 : WINDOW_LINES;
    start = cut ? lineOf(cut) - 1 : end;
  }
  return blocks;
}

export function lineOf(node: Nodes): number {
  return node.position?.start.line ?? 1;
}

function shift(node: Nodes, lines: number): void {
  if (node.position) {
    node.position.start.line += lines;
    node.position.end.line += lines;
  }
  if ("children" in node) for (const child of node.children) shift(child, lines);
}
