import * as fc from "fast-check";
import { some } from "./seed.ts";
import { mutants, ODD } from "./texts.ts";

/** JSON.stringify cannot write every value, so `toJson` takes the quotes off a text that begins with RAW. */
export function toJson(value) {
  return JSON.stringify(value)?.replace(/"RAW ([^"\\]*)"/g, (_, raw) => raw.replaceAll("'", '"'));
}

export const nested = (depth) => `RAW ${"[{'a':".repeat(depth / 2)}1${"}]".repeat(depth / 2)}`;

const NUMBERS = [2 ** 31, 2 ** 53 - 1, 1 - 2 ** 53];
const DATES = [
  "0000-01-01",
  "0001-01-01T00:00:00+23:59",
  "9999-12-31T23:59:59-23:59",
  "1000-01-01",
  "9999-12-31T23:59:59Z",
];
const STAMPS = ["0.0", "999999999999.999999", "9999999999.999999", "999999999999999999-999999999999999999"];
const ODD_VALUES = [
  ...[undefined, true, "", " ", "T-0", "T-999999999", "a".repeat(3_000), "2027-02-30T24:00:00Z"],
  ...[[], {}, [null], [[]], { toString: 1, length: 1e9 }, 0, -1, 0.5, 1e300, "RAW 1e999", "RAW -0"],
  ...[...NUMBERS, ...DATES, ...STAMPS],
];

/** Values of a part's own kind get past a check of types, and so reach furthest. */
function worstFor(part, { depth, width }) {
  if (typeof part === "number") return NUMBERS;
  if (typeof part === "object")
    return [null, { "\0\uD83D": 1 }, nested(depth), `RAW [${"0,".repeat(width)}0]`];
  if (/^\d{4}-\d\d-/.test(part)) return DATES;
  return /^\d+[.-]\d+$/.test(part) ? STAMPS : [`${part}\0\uD83D`];
}

function partsOf(value) {
  return (typeof value === "object" ? Object.entries(value ?? {}) : []).flatMap(([key, part]) => [
    { path: [key], part },
    ...partsOf(part).map((inner) => ({ ...inner, path: [key, ...inner.path] })),
  ]);
}

export function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: replaced(value[key], rest, replacement) });
}

/** Each place in a valid value, with the worst that could be put there. */
export function worstFlaws(sample, extent) {
  return partsOf(sample).flatMap(({ path, part }) =>
    worstFor(part, extent).map((value) => ({ path, value })),
  );
}

/** Places in a valid value, each with nothing, another type, too much, or something nearly right. */
export function randomFlaws(sample, runs) {
  const flaws = partsOf(sample).map(({ path, part }) => {
    const near = typeof part === "string" ? mutants([part]) : fc.constantFrom(...ODD);
    return fc.oneof(fc.constantFrom(...ODD_VALUES), near).map((value) => ({ path, value }));
  });
  return some(fc.oneof(...flaws), runs);
}

export const describeFlaw = ({ path, value }) => `${path.join(".")} = ${toJson(value)?.slice(0, 60)}`;
