/** The days and months that a query names. */
export interface NamedDates {
  /** As `2027-01-02` or `2027-01`. A day brings its month, since things are often told a while after they happen. */
  dates: string[];
  /** Days counted back from today, which only the company's clock knows. */
  daysAgo: number[];
}

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")}|sept)\\b\\.?`;
const DAY = "(?<day>[0-3]?\\d)(?:st|nd|rd|th)?\\b";
const YEAR = "(?:,? ?(?<year>(?:19|20)\\d\\d)\\b)";

/** Most exact first. A month's name alone is not enough: "may" and "march" are also verbs. */
const SPELLINGS = [
  "(?<year>\\d{4})-(?<month>0[1-9]|1[0-2])(?:-(?<day>[0-3]\\d))?(?!\\d)",
  `${DAY} (?:of )?${MONTH}${YEAR}?`,
  `${MONTH} ${DAY}${YEAR}?`,
  `${MONTH}${YEAR}`,
  `(?:in|during|of|last|this|early|late|mid)[ -]${MONTH}`,
].map((pattern) => new RegExp(`\\b${pattern}`, "g"));

const span = (from: number, length: number): number[] => Array.from({ length }, (_, index) => from + index);

const RELATIVE: [RegExp, (count: number) => number[]][] = [
  [/\b(?:today|this morning)\b/, () => [0]],
  [/\b(?:yesterday|last night)\b/, () => [1]],
  [/\b(\d{1,3}) days? ago\b/, (count) => [count]],
  [/\b(?:this|past) week\b/, () => span(0, 7)],
  [/\blast week\b/, () => span(1, 13)],
];

const YEARS_BACK = 5;
const MOST_DATES = 24;

/** A date with no year stands for that date in each recent year. */
export function namedDates(query: string, thisYear: number): NamedDates {
  let rest = query.toLowerCase().replace(/\s+/g, " ");
  const dates = new Set<string>();
  for (const spelling of SPELLINGS) {
    for (const { groups: { year, month = "", day } = {} } of rest.matchAll(spelling)) {
      const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
      for (const each of year ? [year] : span(thisYear - YEARS_BACK, YEARS_BACK + 1)) {
        const yearAndMonth = `${each}-${String(number).padStart(2, "0")}`;
        dates.add(yearAndMonth);
        if (day) dates.add(`${yearAndMonth}-${day.padStart(2, "0")}`);
      }
    }
    rest = rest.replace(spelling, "|");
  }
  const daysAgo = RELATIVE.flatMap(([phrase, days]) => {
    const found = phrase.exec(rest);
    return found ? days(Number(found[1])) : [];
  });
  return { dates: [...dates].slice(0, MOST_DATES), daysAgo };
}
