import { expect, test } from "vitest";
import { Change } from "../change.ts";
import { flagRepeats } from "./repeats.ts";

const CONTEXT = { agents: [{ id: "kai", name: "Kai", role: "" }], timeZone: "UTC", workspace: null };

/** What is posted about requests that were made `daysApart`, from a Monday on. */
function suggestionsFor(titles, daysApart = 7) {
  const requests = titles.map((title, index) => ({
    id: index + 1,
    title,
    body: title,
    assignee: "kai",
    createdAt: new Date(Date.UTC(2027, 0, 4 + index * daysApart, 10)),
    thread: null,
    isNew: true,
    wasFlagged: false,
  }));
  const change = new Change({ actor: "plane", cause: "tick", at: new Date() });
  flagRepeats(change, requests, CONTEXT);
  return change.jobs.flatMap(({ work }) => (work.kind === "post" ? work.post.markdown : []));
}

test.each([
  [7, "`every Monday at 9, Kai: check the sales figures`"],
  [1, "`every weekday at 9, Kai: check the sales figures`"],
])("requests %i days apart are offered their own rhythm, once", (daysApart, words) => {
  expect(suggestionsFor(Array(7).fill("check the sales figures"), daysApart)).toEqual([
    expect.stringContaining(words),
  ]);
});

test("the same kind of work on different things is not a repeat", () => {
  expect(
    suggestionsFor(["pricing", "login", "search"].map((page) => `write a spec for the ${page} page`)),
  ).toEqual([]);
});
