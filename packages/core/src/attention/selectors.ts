/** Words that may name items of a list: "2", "#2", "1, 3 and 4", "1-3", "the rest". */
export interface Selector {
  numbers: number[] | "rest";
  start: number;
  end: number;
  /** Where its first number ends. */
  firstEnd: number;
  isList: boolean;
  /** Written as "#2", "2." or "2:". */
  isMarked: boolean;
}

/** "2y" is an answer, but "9am", "9:30", "3/4" and "2027-03-15" are not. */
const NUMBER = String.raw`#?[1-9]\d?(?!\d|[:./]\d|-\d+-|(?!(?:y|n|yes|no|ok)\b)\p{L})`;
const RANGE = `${NUMBER}(?: ?(?:[-–]|to|through) ?${NUMBER})?`;
const LIST = String.raw`${RANGE}(?:(?:,? (?:and|&|\+) |[,&+] ?| )${RANGE})*`;
const REST = String.raw`(?:(?:all )?(?:the )?(?:rest|others)|everything(?: else)?|all(?: of them)?)\b`;
// A lookahead, so that the "2" of "9, 2" is found too.
const SELECTOR = new RegExp(
  String.raw`(?<=^|[\s,;*_])(?<!(?:the|all) (?=the|rest|others))(?=(${LIST})|(${REST}))`,
  "giu",
);

export function findSelectors(text: string): Selector[] {
  return [...text.matchAll(SELECTOR)].map(({ 1: list, 2: rest = "", index: start }) => {
    const end = start + (list ?? rest).length;
    const numbers = list ? numbersIn(list) : "rest";
    return {
      numbers,
      start,
      end,
      firstEnd: start + (list?.match(/^#?\d+/)?.[0].length ?? 0),
      isList: numbers !== "rest" && numbers.length > 1,
      isMarked: text[start] === "#" || /[.:)]/.test(text[end] ?? ""),
    };
  });
}

function numbersIn(list: string): number[] {
  return [...list.matchAll(/(\d+)(?: ?(?:[-–]|to|through) ?#?(\d+))?/gi)].flatMap(
    ([, first, last = first]) => {
      const [from, to] = [Number(first), Number(last)];
      return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => Math.min(from, to) + step);
    },
  );
}
