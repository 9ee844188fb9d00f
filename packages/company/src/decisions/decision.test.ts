import { describe, expect, it } from "vitest";
import { readDecision } from "../index.ts";

const PATH = "decisions/0007-ship-on-fridays.md";
const read = (text: string) => readDecision(PATH, text);
const titled = (rest: string) => read(`# Ship on Fridays\n\n${rest}\n\n## Context\n\nWeekends are quiet.\n`);
const warning = (line: number, words: string) => ({
  path: PATH,
  line,
  severity: "warning",
  message: expect.stringContaining(words),
});

describe("a decision's title and body", () => {
  it("come apart from each other and from the front matter", () => {
    expect(read("---\nstatus: accepted\ndate: 2026-03-09\n---\n\n# Ship on *Fridays*\n\nAlways.\n")).toEqual({
      decision: {
        path: PATH,
        title: "Ship on Fridays",
        status: "accepted",
        date: "2026-03-09",
        body: "Always.",
      },
      problems: [],
    });
  });

  it.each([
    ["# 7. Use `snake_case` in C#\n\nAlways.", "7. Use snake_case in C#"],
    ["Underlined\n===\n\nAlways.", "Underlined"],
    ["---\ntitle: From front matter\n---\nAlways.", "From front matter"],
    ["Always.", "ship on fridays"],
  ])("are found in %j", (text, title) => {
    expect(read(text).decision).toMatchObject({ title, body: "Always." });
  });
});

describe("a decision's status", () => {
  it.each([
    "Status: rejected",
    "- Status: Rejected",
    "* **Status:** REJECTED",
    "**Status**: rejected",
    "**Status: rejected**",
    "**Status**\n\nRejected",
    "Status — rejected",
    "> Status: ❌ rejected",
    "    - Status: rejected",
    "Owner: me\nStatus: rejected\n---",
    "## Status\n\nRejected in favour of the accepted plan",
    "## Status: rejected",
    "### 2. Status\n\n<!-- accepted or rejected -->\n\n`declined`",
    "## Status\n\n- [ ] Accepted\n- [x] Rejected",
    "## Status\n\n~~Accepted~~ Rejected",
    "## Metadata\n\n- Status: rejected",
    "| | |\n|-|-|\n| Status | Rejected |\n| Superseded by | N/A |",
    "| Status | Date |\n|-|-|\n| Rejected | 2026-03-09 |",
    "* Statut : rejeté",
    "## Status\n\nAbgelehnt",
  ])("is rejected in %j", (text) => {
    expect(titled(text)).toMatchObject({ decision: { status: "rejected" }, problems: [] });
  });

  it.each([
    ["", "accepted"],
    ["Draft emails are never sent.", "accepted"],
    ["```\nStatus: rejected\n```", "accepted"],
    ["## Status codes\n\nRejected requests get a 400.", "accepted"],
    ["## Status\n\nAccepted\n\nSupersedes [2. Deprecated hosts](0002.md)", "accepted"],
    ["Status: approved on 2026-03-09 by me", "accepted"],
    ["Status: on hold", "proposed"],
    ["**Deprecated**", "deprecated"],
    ["## Status\n\nSuperceded by [9. Draft first](0009.md)", "superseded"],
    ["## Status\n\nAccepted\n\nSuperseded by [9](0009.md)", "superseded"],
    ["> Superseded by [9](0009.md)", "superseded"],
    ["- Status: accepted\n- Superseded by: 0009", "superseded"],
  ])("in %j is %s", (text, status) => {
    expect(titled(text)).toMatchObject({ decision: { status }, problems: [] });
  });

  it.each([
    "not accepted",
    "accepted?",
    "acepted",
    "accepted pending review",
    "accepted if the price holds",
    "accepted, but no longer applies",
    "partly superseded",
    "{proposed | accepted | rejected}",
    "",
  ])("%j is reported and does not bind", (status) => {
    expect(titled(`Status: ${status}`)).toMatchObject({
      decision: { status: "proposed" },
      problems: [warning(3, "binds nobody")],
    });
  });

  it("does not bind when two places disagree", () => {
    expect(read("---\nstatus: accepted\n---\n# A\n## Status\nRejected")).toMatchObject({
      decision: { status: "proposed" },
      problems: [warning(6, "rejected here but accepted on line 2")],
    });
  });

  it("may be an option's when it is far from the title", () => {
    const option = "## Option B\n\nStatus: rejected";
    expect(titled(option)).toMatchObject({
      decision: { status: "proposed" },
      problems: [warning(5, "under the title")],
    });
    expect(titled(`Status: accepted\n\n${option}`)).toMatchObject({
      decision: { status: "accepted" },
      problems: [],
    });
  });
});

describe("a decision's date", () => {
  it.each([
    "2026-03-19",
    "2026/3/19",
    "20260319",
    "2026-03-19T23:30:00-08:00",
    "19.03.2026",
    "3/19/2026",
    "19-Mar-2026",
    "Thursday, March 19th, 2026",
    "19. März 2026",
  ])("reads %s", (date) => {
    expect(titled(`Date: ${date}`)).toMatchObject({ decision: { date: "2026-03-19" }, problems: [] });
  });

  it.each([
    ["04/03/2026", "could be 2026-04-03 or 2026-03-04"],
    ["19/03/26", "not one whole date"],
    ["March 2026", "not one whole date"],
    ["2026-02-30", "not one whole date"],
    ["2026-19-03", "not one whole date"],
    ["yesterday", "not one whole date"],
  ])("is not guessed from %s, and the decision still binds", (date, cause) => {
    expect(titled(`Date: ${date}`)).toMatchObject({
      decision: { date: null, status: "accepted" },
      problems: [warning(3, cause)],
    });
  });

  it("is left out when two places disagree", () => {
    expect(read("---\ndate: 2026-03-19\n---\n# A\nDate: 2026-03-20")).toMatchObject({
      decision: { date: null },
      problems: [warning(5, "already dated 2026-03-19")],
    });
  });
});

describe("a broken decision", () => {
  it.each([
    ["---\ndate: 2026-03-19\ntitle: Price: none\n---\n# A", 3, "not valid YAML"],
    ["---\nstatus: accepted\nstatus: rejected\n---\n# A", 3, "not valid YAML"],
    ["---\nstatus:rejected\n---\n# A", 2, "key: value"],
    [" \n", 1, "empty"],
    [`# A\n${"> ".repeat(5_000)}deep`, 2, "nested too deeply"],
    [`# A\n${"- * ".repeat(5_000)}`, 2, "nested too deeply"],
    [`# A\n${"- item\n".repeat(2_001)}`, 2, "2000 lines"],
  ])("is an error with its line (%#)", (text, line, cause) => {
    expect(read(text)).toEqual({
      decision: null,
      problems: [{ ...warning(line, cause), severity: "error" }],
    });
  });
});

it("reads a long record as it does a short one, wherever its code blocks fall", () => {
  const example = `\`\`\`\n${`${"\n".repeat(200)}## Status\nRejected\n`.repeat(2)}\`\`\`\n`;
  for (const paragraphs of [0, 30, 61, 62, 63, 200]) {
    const text = `# A\n${"Words.\n\n".repeat(paragraphs)}${example}${"\n".repeat(3_000)}## Status\nUnsure`;
    expect(read(text).problems).toEqual([warning(text.split("\n").length, "Unsure")]);
  }
});
