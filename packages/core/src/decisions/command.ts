import { hasSecondThoughts, isMeant } from "../grammar/second-thoughts.ts";

export type DecisionCommand =
  | { type: "decide"; words: string }
  /** With no words, the thread's conclusion. */
  | { type: "lock"; words: string }
  | { type: "supersede"; reference: string; words: string }
  | { type: "revoke"; reference: string; reason: string }
  | { type: "show"; reference: string }
  | { type: "search"; query: string }
  | { type: "list" };

const REFERENCE = String.raw`#?(\d{1,9}|\S{1,200}\.(?:md|markdown))`;
const END = String.raw`[\s.!]*$`;
const COLON = String.raw`\s*[:：](.*)$`;

const FORMS: [pattern: string, read: (first: string, second: string) => DecisionCommand][] = [
  [`decide${COLON}`, (words) => ({ type: "decide", words })],
  [`lock (?:this|that|it)(?: in)?(?:${COLON}|${END})`, (words) => ({ type: "lock", words })],
  [
    `super[sc]ede (?:decision )?${REFERENCE}(?:(?: with)?${COLON}|${END})`,
    (reference, words) => ({ type: "supersede", reference, words }),
  ],
  [
    String.raw`revoke (?:decision )?${REFERENCE}(?:\s*(?:[:：]|,(?!\s*#?\d)|\bbecause\b)(.*)$|${END})`,
    (reference, reason) => ({ type: "revoke", reference, reason }),
  ],
  [String.raw`(?:show )?decision ${REFERENCE}[\s.?]*$`, (reference) => ({ type: "show", reference })],
  [String.raw`(?:list |show |search )?decisions[\s.?]*$`, () => ({ type: "list" })],
  [
    "(?:decisions about|search decisions(?: for| about)?:?) ([^\n]+)$",
    (query) => ({ type: "search", query }),
  ],
];

const PATTERNS = FORMS.map(([pattern, read]) => ({
  pattern: new RegExp(`^${pattern.replaceAll(" ", "[ \u00A0]{1,3}")}`, "is"),
  read,
}));

/** Null for words that are not about decisions. A form must open the message, so no aside can bind anyone. */
export function parseDecisionCommand(text: string): DecisionCommand | null {
  for (const { pattern, read } of PATTERNS) {
    const match = pattern.exec(text);
    if (!match) continue;
    const command = read(match[1]?.trim() ?? "", match[2]?.trim() ?? "");
    return isInDoubt(command, text) ? null : command;
  }
  return null;
}

/** After a colon or "because" the words are a reason, whatever they say. After a comma they may be a condition. */
function isInDoubt(command: DecisionCommand, text: string): boolean {
  if (command.type === "lock") return !command.words && !isMeant(text);
  if (command.type !== "revoke") return false;
  const { reason } = command;
  const isDeclared = /[:：]|\bbecause\b/i.test(text.slice(0, text.lastIndexOf(reason)));
  return !isDeclared && (!isMeant(text) || hasSecondThoughts(reason));
}
