import * as fc from "fast-check";

/** Pieces that no grammar expects. */
export const ODD = [
  ...[
    "\0",
    "\uD83D",
    "\uDC4D",
    "\uFEFF",
    "\u200B",
    "\u202E",
    "\u2028",
    "\u00A0",
    "\u0336",
    "\r",
    "\r\n",
    "\t",
  ],
  ...["İ", "ß", "ſ", "\u212A", "ｙ", "٣", "²", "李", "👨‍👩‍👧", "\u001B[31m"],
  ...["constructor", "__proto__", "toString", "null", "undefined", "NaN"],
  ...["0", "00", "-1", "1.5", "1e999", "0x10", "999", "9999", "2147483648", "9".repeat(30)],
  ...["0000-00-00", "0001-01-01", "9999-12-31", "2027-02-30", "31/2", "24:00", "99:99"],
  ...[
    "$&",
    "$'",
    "%",
    "%00",
    "\\",
    "'",
    '"',
    "(",
    "[",
    "{",
    "<",
    "*",
    "`",
    "|",
    "&a ",
    "*a",
    "!!binary ",
    "../",
  ],
];

/** What a template's `<name>` stands for. */
const SLOTS = {
  agent: "{kai|Kai|@kai|Steph|bob|Sam|Zed}",
  task: "{T-1|t2|T-999999999}",
  n: "{2|0|1|3|12|31|60|99|999}",
  clock: "{9am|4pm|16:30|9|12|0:00|noon|midnight|7.30 p.m.}",
  weekday: "{friday|Monday|tue|sat|weekend}",
  month: "{March|feb|december}",
  unit: "{days|minutes|h|hours|w|weeks|months}",
  day: "{tomorrow|today|yesterday|<weekday>|next <weekday>|next month|<n> <month>|<month> <n> 2028|2027-03-15|<n>/<n>}",
  time: "{<day> at <clock>|<day>|<clock>|in <n> <unit>|<day> evening|tonight}",
  span: "{last <n> <unit>|since <time>|today|the past hour}",
  rhythm:
    "{every weekday at <clock>|daily at <clock> and <clock>|every <n> <unit>|every other <weekday>|monthly on the <n>th|every last <weekday> of the month|hourly|<n> <n> * * <n>|*/<n> * <n> <n> *}",
  timing: "<rhythm>{| between <clock> and <clock>| in Australia/Lord_Howe| on weekends}",
  money: "{$<n>|<n>M tokens|$<n>.50 and <n>k tokens|<n> dollars}",
  class: "{email.send|task.propose|repo.pull_request|repo.merge}",
  level: "{auto|deny|ask|notify}",
};
const GAP = new RegExp(`(\\{[^{}|]*(?:\\|[^{}|]*)+\\}|<(?:${Object.keys(SLOTS).join("|")})>)`);

/** The sentences of a grammar. In a template, `{a|b|}` is a choice and `<time>` a slot. */
export function sentences(templates) {
  return fc.oneof(
    ...templates.map((template) =>
      fc.tuple(...template.split(GAP).map(fillings)).map((parts) => parts.join("")),
    ),
  );
}

function fillings(part, index) {
  if (index % 2 === 0) return fc.constant(part);
  const inside = part.slice(1, -1);
  return sentences(part.startsWith("<") ? [SLOTS[inside]] : inside.split("|"));
}

export function piecesOf(text) {
  return text.match(/[\p{L}\p{N}]+|./gsu) ?? [];
}

/** Sentences with up to three slips each: a piece dropped, or one put in that is odd or from elsewhere in the grammar. */
export function mutants(templates) {
  const added = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...ODD) },
    { weight: 4, arbitrary: fc.constantFrom("", ...new Set(templates.flatMap(piecesOf))) },
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const slips = fc.array(fc.tuple(fc.nat(), fc.nat(2), added), { maxLength: 3 });
  return fc
    .tuple(sentences(templates), slips)
    .map(([text, edits]) =>
      edits
        .reduce(
          (pieces, [at, dropped, piece]) => pieces.toSpliced(at % (pieces.length + 1), dropped, piece),
          piecesOf(text),
        )
        .join(""),
    );
}

/** What regular expressions and recursive parsers choke on, in a long run. */
const RUNS = [
  ..." \n\t.,:-*_`a1@#>|[({<\"'\\?!",
  "a ",
  "1 ",
  ". ",
  "a-",
  "a.",
  "- ",
  "> ",
  "**a",
  "\n#",
  "\u0301",
];

/** Where to make a sentence as long as wanted: by a run of one piece, or by repeating some of its own. */
export function stretches(templates) {
  const run = fc.oneof(fc.constantFrom(...RUNS), fc.integer({ min: 1, max: 40 }));
  return fc.tuple(sentences(templates), fc.nat(), run, fc.boolean()).map(([text, place, chosen, isCut]) => {
    const pieces = piecesOf(text);
    const at = place % (pieces.length + 1);
    const own = pieces.slice(Math.max(at - chosen, 0), at).join("");
    return {
      before: pieces.slice(0, at).join(""),
      run: typeof chosen === "string" ? chosen : own || " ",
      // Backtracking shows when the match fails at the very end.
      after: isCut ? "§" : pieces.slice(at).join(""),
    };
  });
}

export function stretched({ before, run, after }, bytes) {
  const room = bytes - Buffer.byteLength(before + after);
  return before + run.repeat(Math.floor(room / Buffer.byteLength(run))) + after;
}
