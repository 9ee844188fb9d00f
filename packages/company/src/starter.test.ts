import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { isCompanyFile, readCompany } from "./index.ts";

const root = join(import.meta.dirname, "../../..");
const paths = globSync(["*.md", "okrs.json", "{agents,decisions,knowledge}/**/*.md"], { cwd: root }).filter(
  isCompanyFile,
);
const files = new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
const textsUnder = (pattern: RegExp) =>
  [...files].flatMap(([path, text]) => (pattern.test(path) ? text : []));

it("the starter has four agents, three binding decisions and no problems", () => {
  const { agents, decisions, problems } = readCompany(files);
  expect(problems).toEqual([]);
  expect(agents.map(({ id }) => id)).toEqual(["steph", "kai", "bob", "ben"]);
  expect(new Set(agents.flatMap(({ icon }) => icon ?? [])).size).toBe(4);
  expect(decisions.map(({ status }) => status)).toEqual(["accepted", "accepted", "accepted"]);
});

it("the starter is small enough to load on every run", () => {
  expect(textsUnder(/^(?:BRAND|USER|knowledge|decisions)/).join("").length).toBeLessThan(2_600);
  for (const { id } of readCompany(files).agents) {
    const own = textsUnder(new RegExp(`^agents/${id}/`));
    expect(own).toHaveLength(3);
    expect(own.join("").length).toBeLessThan(2_200);
  }
});
