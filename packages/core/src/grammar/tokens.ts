import { TaskReference } from "../task.ts";

/** A word, an emoji or a symbol. Only spaces, plain punctuation and paired emphasis make no token. */
export interface Token {
  /** Lower case, without apostrophe style or skin tone. A task's label reads as "it". */
  word: string;
  task: number | null;
  /** Punctuation or a line break comes before it. */
  afterBreak: boolean;
  start: number;
  end: number;
}

/** A message and its opening tokens. */
export interface Utterance {
  text: string;
  tokens: Token[];
}

/** Longer than any command, so that the work on a long message is bounded. */
const MOST_TOKENS = 40;

const PIECE = new RegExp(
  [
    /(?<blank>[^\S\n]+|[\u200B-\u200F]+)/u,
    /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?:['’‘ʼ./-]|(?<=\d):(?=\d))[\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*/u,
    /:[\w+-]{1,60}:(?::skin-tone-\d:)?/u,
    /--?>|=>|\+1\b|\.{2,}|```/u,
    /(?<punctuation>[,.;:!—–\n，。！：]|-{1,3}(?=\s|$))/u,
    /(?<emphasis>\*{1,3}|_{1,2}|`)/u,
    /.(?:\uFE0F|\p{Emoji_Modifier})*/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gsu",
);
const STYLING = /\uFE0F|\p{Emoji_Modifier}|:skin-tone-\d:/gu;

export function tokenise(text: string): Utterance {
  const tokens: Token[] = [];
  const openEmphasis = new Set<string>();
  let afterBreak = false;
  for (const { 0: piece, index, groups } of text.matchAll(PIECE)) {
    if (groups?.blank) continue;
    if (groups?.emphasis) {
      if (!openEmphasis.delete(piece)) openEmphasis.add(piece);
    } else if (groups?.punctuation && tokens.length > 0) {
      afterBreak = true;
    } else if (tokens.length < MOST_TOKENS) {
      tokens.push(tokenOf(piece, index, afterBreak));
      afterBreak = false;
    } else {
      return { text, tokens: [...tokens, tokenOf("…", index, false)] };
    }
  }
  // "yes*" has a footnote. No rule knows this token, so the message is never wholly accounted for.
  if (openEmphasis.size > 0) tokens.push(tokenOf("*", text.length, false));
  return { text, tokens };
}

function tokenOf(piece: string, start: number, afterBreak: boolean): Token {
  const word = piece.toLowerCase().replace(STYLING, "").replace(/[’‘ʼ]/g, "'");
  const task = /^t-?\d/.test(word) ? (TaskReference.safeParse(word).data ?? null) : null;
  return { word: task === null ? word : "it", task, afterBreak, start, end: start + piece.length };
}
