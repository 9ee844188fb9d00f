import type { Token } from "./tokens.ts";

/** Something that was recognised, and the index of the token after it. */
export interface Match<Meaning> {
  meaning: Meaning;
  next: number;
}

export type PhraseReader<Meaning> = (tokens: readonly Token[], at: number) => Match<Meaning> | null;

/**
 * Reads the longest listed phrase at a position. A list is separated by commas, and `(a|b|)` offers
 * choices. A phrase spans punctuation only where it is listed with a colon: "go, ahead" is not "go ahead".
 */
export function phraseReader<Meaning>(lists: [Meaning, string][]): PhraseReader<Meaning> {
  const meanings = new Map(
    lists.flatMap(([meaning, list]) =>
      list.split(",").flatMap((pattern) => expand(pattern).map((phrase) => [phrase, meaning] as const)),
    ),
  );
  const mostWords = Math.max(...[...meanings.keys()].map((phrase) => phrase.split(" ").length));
  return (tokens, at) => {
    let longest: Match<Meaning> | null = null;
    let phrase = "";
    for (const [offset, { word, afterBreak }] of tokens.slice(at, at + mostWords).entries()) {
      phrase = offset > 0 ? `${phrase}${afterBreak ? ":" : ""} ${word}` : word;
      const meaning = meanings.get(phrase);
      if (meaning !== undefined) longest = { meaning, next: at + offset + 1 };
    }
    return longest;
  };
}

function expand(pattern: string): string[] {
  const [group, choices] = /\(([^)]*)\)/.exec(pattern) ?? [];
  if (!group || !choices) return [pattern.replace(/\s+/g, " ").trim()];
  return choices.split("|").flatMap((choice) => expand(pattern.replace(group, choice)));
}
