import type { Findings, Problem } from "./problem.ts";

export const MAX_FILE_BYTES = 256 * 1024;
export const ORG_PATH = "ORG.md";

const ROOT_FILES = new Set([ORG_PATH, "AGENTS.md", "BRAND.md", "USER.md"]);
const FOLDERS = /^(?:agents|decisions|knowledge)\//;
const MARKDOWN = /\.(?:md|markdown)$/i;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the escape character is what is sought
const TERMINAL_COLOUR = /\u001B\[[\d;]*m/g;
const NOT_A_RECORD =
  /(?:^|\/)(?:templates?\/|_?(?:readme|index)(?:\.[a-z-]+)?\.\w+$|(?:(?:0+|x+|n+|m?adr|decision)?[-_])*template(?:-(?:bare|minimal|short))*\.\w+$)/i;

/** `path` is relative to the repo's root, with forward slashes. */
export function isCompanyFile(path: string): boolean {
  return (
    ROOT_FILES.has(path) ||
    isOkrFile(path) ||
    (FOLDERS.test(path) && MARKDOWN.test(path) && !path.includes("/."))
  );
}

export function isOkrFile(path: string): boolean {
  return path.toLowerCase() === "okrs.json";
}

export function isDecisionFile(path: string): boolean {
  return path.startsWith("decisions/") && !NOT_A_RECORD.test(path);
}

const OVERSIZE = `The file is over the limit of ${MAX_FILE_BYTES / 1024} KB. Split or shorten it.`;

/** For a caller that knows a file's size and so never fetches it. */
export function oversizeProblem(path: string): Problem {
  return { path, line: 1, message: OVERSIZE, severity: "error" };
}

/** The normalised text, or null after reporting why it is not text. */
export function readableText(saved: string, findings: Findings): string | null {
  if (saved.length > MAX_FILE_BYTES || new TextEncoder().encode(saved).length > MAX_FILE_BYTES) {
    findings.error(1, OVERSIZE);
    return null;
  }
  const text = normalised(saved);
  const fault = /[\0\uFFFD\p{Surrogate}]/u.exec(text);
  if (!fault) return text;
  const cause =
    fault[0] === "\0"
      ? "The file has a NUL byte, so it is binary or UTF-16. Remove the byte, or save the file as UTF-8."
      : "The file has bytes that are not UTF-8, as when saved as UTF-16 or Windows-1252. Save it as UTF-8 and retype any \uFFFD.";
  findings.error(lineAt(text, fault.index), cause);
  return null;
}

/** Undoes what editors and pasting add unseen: a byte order mark, CR, no-break spaces and terminal colours. */
export function normalised(text: string): string {
  return text
    .replace(/^\uFEFF+/, "")
    .replace(TERMINAL_COLOUR, "")
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Zs}/gu, " ");
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
