import { stemmer } from "stemmer";

export interface Described {
  title: string;
  body: string;
}

/** Words that any two proposals might share. */
const EMPTY_WORDS = new Set(
  `a an and are as at be but by can do does for from has have how i if in into is it its no not of on one or our so that the
   their them they this to us we what when which who why will with you your don t s add build create make new simple small
   tool app page idea proposal use user worked`
    .split(/\s+/)
    .map(stemmer),
);
const RETOLD_WORDS = 3;
const TITLE_WEIGHT = 3;
const ALIKE = { titles: 0.7, wholes: 0.5 };
/** Above two words in three, since "a spec for X" and "a spec for Y" are two requests. */
const RESTATED = 0.7;

/** The earlier item that a proposal most resembles, if it resembles any. Of equals, the first wins. */
export function mostAlike<Item extends Described>(proposal: Described, earlier: Item[]): Item | undefined {
  const own = vectorsOf(proposal);
  let best: { item: Item; score: number } | undefined;
  for (const item of earlier) {
    const other = vectorsOf(item);
    const score = Math.max(
      cosine(own.title, other.title) / ALIKE.titles,
      cosine(own.whole, other.whole) / ALIKE.wholes,
    );
    // A new name does not hide an idea whose old one is spelt out in the text.
    const isRetold =
      other.title.size >= RETOLD_WORDS && [...other.title.keys()].every((stem) => own.whole.has(stem));
    if ((score >= 1 || isRetold) && score > (best?.score ?? 0)) best = { item, score };
  }
  return best?.item;
}

/** Finds the items that ask for the same as one of them, itself included. Each item is read once. */
export function restatementsAmong<Item extends Described>(items: Item[]): (item: Item) => Item[] {
  const vectors = items.map((item) => ({ item, whole: vectorsOf(item).whole }));
  return (item) => {
    const { whole } = vectorsOf(item);
    return vectors.filter((other) => cosine(whole, other.whole) >= RESTATED).map((other) => other.item);
  };
}

type Vector = Map<string, number>;

/** A word counts once however often it is said, so padding a proposal cannot hide it. */
function vectorsOf({ title, body }: Described): { title: Vector; whole: Vector } {
  const inTitle = stemsOf(title).map((stem) => [stem, TITLE_WEIGHT] as const);
  return {
    title: new Map(inTitle),
    whole: new Map([...stemsOf(body).map((stem) => [stem, 1] as const), ...inTitle]),
  };
}

function stemsOf(text: string): string[] {
  const words =
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .match(/\p{sc=Han}|[\p{L}\p{N}]+/gu) ?? [];
  return words.map(stemmer).filter((stem) => !EMPTY_WORDS.has(stem));
}

function cosine(a: Vector, b: Vector): number {
  let shared = 0;
  for (const [stem, weight] of a) shared += weight * (b.get(stem) ?? 0);
  return shared && shared / (Math.hypot(...a.values()) * Math.hypot(...b.values()));
}
