import { oneLine, shorten } from "../text.ts";

/** Plain text with a look. Whoever draws it escapes it. */
export interface Span {
  text: string;
  style?: "bold" | "code";
  url?: string | null;
}
export type Line = Span[];

export interface Section {
  title: string;
  lines: Line[];
}

export function line(...parts: (string | Span | Span[])[]): Line {
  return parts.flat().map((part) => (typeof part === "string" ? { text: part } : part));
}

export function bold(text: string): Span {
  return { text, style: "bold" };
}

/** Our own words, with their commands in backticks. */
export function withCommands(words: string): Span[] {
  return words.split("`").map((text, index) => (index % 2 === 1 ? { text, style: "code" } : { text }));
}

export function brief(text: string, characters: number): string {
  return shorten(oneLine(text), characters);
}

/** The first few of something, and how many are left out. */
export function firstOf(lines: Line[], most: number, total = lines.length): Line[] {
  const shown = lines.slice(0, most);
  return total > shown.length ? [...shown, line(`and ${total - shown.length} more`)] : shown;
}
