import { expect, test } from "vitest";
import { matcherOf, Phrases, rewriteFreeText } from "./index.ts";

test.each([
  ["Jane Doe", "Ask JANE  DOE's lawyer", "Ask [erased]'s lawyer"],
  ["Jane Doe", "jane\ndoe, jane_doe, jane\\_doe, **Jane** Doe", "[erased], [erased], [erased], **[erased]"],
  ["Jane Doe", "cv-jane-doe.pdf?q=a%20Jane%20Doe", "cv-[erased].pdf?q=a%20[erased]"],
  ["Jane Doe", String.raw`{"to":"Hi,\nJane\nDoe"}`, String.raw`{"to":"Hi,\n[erased]"}`],
  ["Jane Doherty", "Write to Jane Dohe…", "Write to [erased]"],
  ["jane@example.com", "<JANE@Example.com> jane%40example.com", "<[erased]> [erased]"],
  ["José Núñez", "JOSE NUNEZ, Jose\u0301 Nu\u0301n\u0303ez", "[erased], [erased]"],
  ["Jose", "JOSÉ", "[erased]"],
  ["José", String.raw`"Jos\u00e9" "Jos\\u00E9" Jos%C3%A9`, `"[erased]" "[erased]" [erased]`],
  ["O'Brien", "O’Brien", "[erased]"],
  ["Иван Петров", "ИВАН ПЕТРОВ", "[erased]"],
  ["山田太郎", "私は山田太郎です", "私は[erased]です"],
  ["김민수", "안녕 김민수", "안녕 [erased]"],
  ["+44 20 7946 0000", "call +44-20-7946-0000", "call +[erased]"],
  ["a(b)*c[", "x a(b)*c[ y", "x [erased] y"],
  ["Ann", "Annual planning by Joann and Ann", "Annual planning by Joann and [erased]"],
])("%s is erased from %j", (phrase, text, left) => {
  expect(matcherOf([phrase]).erase(text)).toBe(left);
});

test("an address goes whole when its owner's name is erased with it", () => {
  expect(matcherOf(["Jane Doe", "jane.doe@example.com"]).erase("jane.doe@example.com")).toBe("[erased]");
});

test.each(["", " ", "J", "...", "[Erased]"])("%j is refused", (phrase) => {
  expect(Phrases.safeParse([phrase]).success).toBe(false);
});

test("a name that is also one of the plane's words leaves the structure whole", () => {
  const fixed = [];
  const work = { kind: "mark", mark: ["Ask Mark"], from: "Mark Li", project: "mark" };
  const rewriting = {
    rewrite: matcherOf(["Mark"]).erase,
    onMatch: (text, isFixed) => isFixed && fixed.push(text),
  };
  expect(rewriteFreeText(work, "work", rewriting)).toEqual({
    ...work,
    mark: ["Ask [erased]"],
    from: "[erased] Li",
  });
  expect(fixed).toEqual(["mark"]);
});
