import { draftOf } from "@agent-os/core";
import { expect, test } from "vitest";
import { readDecision, retireDecision, writeDecision } from "../index.ts";

const PATH = "decisions/0004-x.md";
const NEXT = "decisions/0005-y.md";
const LINK = "[0005-y.md](0005-y.md)";
const write = (words, more) =>
  writeDecision({
    ...draftOf(words),
    path: PATH,
    date: "2027-01-02",
    threadUrl: null,
    supersedes: null,
    ...more,
  });

test.each([
  "we don't have a Pro tier",
  "Status: rejected",
  "Decision",
  "Deprecated",
  "Date: 1999-01-01",
  "No tiers\n\nSuperseded by nothing else\n## Status\nrejected\n---\nstatus: draft",
  "# use *C#* & <b>F#</b> &amp; [links](x) ~~not~~ `ticks` \\ #",
  "```\nunclosed",
  "1. 价格 stays: 5 €",
])("%j reads back with its title, status and date, and can be revoked", (words) => {
  const text = write(words);
  const { title } = draftOf(words);
  expect(readDecision(PATH, text)).toMatchObject({
    decision: { title, status: "accepted", date: "2027-01-02" },
    problems: [],
  });
  for (const line of words.split("\n")) expect(text).toContain(`> ${line}`.trim());
  expect(retireDecision(PATH, text, null)).toBe(text.replace("status: accepted", "status: deprecated"));
});

test("further front matter is kept, and cannot change the status", () => {
  const text = write("No mail", {
    frontMatter: { status: "rejected", rules: [{ class: "email.send", level: "deny" }] },
  });
  expect(text).toContain(
    "status: accepted\ndate: 2027-01-02\nrules:\n  - class: email.send\n    level: deny\n---",
  );
});

test("words that cannot be a record are refused with the cause", () => {
  expect(() => write(`Deep\n${"> ".repeat(30)}down`)).toThrow("nested too deeply");
});

test.each([
  [
    '---\nstatus: "accepted" # agreed\n---\n# T\n',
    '---\nstatus: "superseded by 0005-y.md" # agreed\n---\n# T\n',
  ],
  ["---\nstatus:\n  - accepted\nx: y\n---\n# T\n", "---\nstatus: superseded by 0005-y.md\nx: y\n---\n# T\n"],
  ["---\nx: y\n---\n# T\n", "---\nx: y\nstatus: superseded by 0005-y.md\n---\n# T\n"],
  ["\uFEFF# T\r\n", "\uFEFF---\r\nstatus: superseded by 0005-y.md\r\n---\r\n\r\n# T\r\n"],
  ["# T\n\n* **Status:** accepted\n", `# T\n\n* **Status:** superseded by ${LINK}\n`],
  [
    "# T\n\n| A | B |\n|-|-|\n| Status | Approved |\n",
    `# T\n\n| A | B |\n|-|-|\n| Status | Superseded by ${LINK} |\n`,
  ],
  ["# T\n\n## Status: Accepted\n", `# T\n\n## Status: Superseded by ${LINK}\n`],
  ["# T\n\n## Status\n\n## Context\n", `# T\n\n## Status\n\nsuperseded by ${LINK}\n\n## Context\n`],
])("superseding %j changes its status where it is, and nothing else", (before, after) => {
  expect(retireDecision(PATH, before, NEXT)).toBe(after);
});

test("a record that is superseded or broken is left alone", () => {
  expect(() => retireDecision(PATH, "# T\n\nStatus: superseded\n", NEXT)).toThrow("already superseded");
  expect(() => retireDecision(PATH, "", null)).toThrow("cannot be read");
});
