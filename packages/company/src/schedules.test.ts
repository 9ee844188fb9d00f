import { expect, test } from "vitest";
import { readCompany } from "./company.ts";

const ORG = "# Co\n\n## Structure\n\n### Steph — Product\n\n- **Model:** sonnet\n";

function read(org, heartbeat = "") {
  const files = { "ORG.md": ORG + org, "agents/steph/HEARTBEAT.md": heartbeat };
  const { schedules, problems } = readCompany(new Map(Object.entries(files)));
  const of = (type) => schedules.filter(({ duty }) => duty.type === type);
  return {
    work: of("task").map(({ duty, timing }) => [timing.cron, duty.text]),
    reports: Object.fromEntries(of("report").map(({ duty, timing }) => [duty.report, timing.cron])),
    beats: Object.fromEntries(of("heartbeat").map(({ duty, timing }) => [timing.words, duty.items])),
    hours: of("heartbeat").map(({ timing }) => timing.hours),
    problems: problems.map(({ line, message }) => `${line}: ${message}`),
  };
}

const SCHEDULES = `
## Schedules

These keep us moving.

- Every weekday at 9, **Steph:** review the
  backlog
- \`30 18 * * 5\`, steph: plan next week
- **Weekly digest:** \`0 16 * * 5\`
- Morning brief: every weekday at 6:30am
- Evening summary: off
`;

test.each([SCHEDULES, SCHEDULES.replaceAll("\n", "\r\n")])(
  "ORG.md declares work, and moves reports %#",
  (text) => {
    expect(read(text)).toMatchObject({
      work: [
        ["0 9 * * MON,TUE,WED,THU,FRI", "review the backlog"],
        ["30 18 * * 5", "plan next week"],
      ],
      problems: [],
    });
    expect(read(text).reports).toEqual({
      digest: "0 16 * * 5",
      brief: "30 6 * * MON,TUE,WED,THU,FRI",
      "check-up": "0 15 * * FRI",
    });
  },
);

test("a line that cannot run is named, and the rest load", () => {
  const lines = [
    "Every day at 9, Kay: x",
    "Sometimes do x",
    "Digest: soon",
    "Daily, Steph: x",
    "Weekly, Steph: X.",
  ];
  const { work, reports, problems } = read(`\n## Schedules\n${lines.map((line) => `- ${line}\n`).join("")}`);
  expect(work).toHaveLength(1);
  expect(reports.digest).toBe("0 8 * * MON");
  expect(problems.join("\n")).toMatch(/^10: .*“Kay”.*\n11: This is not.*\n12: "soon".*\n14: Line 13 /);
});

test("a checklist's items are grouped by their intervals", () => {
  const checklist = `# Heartbeat
<!-- - Not this -->
- [ ] Thank every new customer
- [x] Set up
- Check the site (every 4h)
  - and its certificate
- **Every 4 hours:** read the logs
- Water the plants every Monday at 10
## Daily checks
* Read the news
## Completed
- Launch
tasks:
  - name: inbox
    interval: 30m
    prompt: "Triage the inbox"
`;
  expect(read("", checklist)).toMatchObject({ problems: [] });
  expect(read("", checklist).beats).toEqual({
    "every 30m": ["Triage the inbox"],
    "every 45 minutes": ["Thank every new customer"],
    "every 4h": ["Check the site (every 4h) and its certificate", "**Every 4 hours:** read the logs"],
    "every Monday at 10": ["Water the plants every Monday at 10"],
    Daily: ["Read the news"],
  });
});

test("headings and comments alone are no work", () => {
  expect(read("", "# HEARTBEAT.md\n\n# Nothing yet\n<!-- add here -->\n- [ ]\n")).toMatchObject({
    problems: [],
  });
  expect(read("", "# HEARTBEAT.md\n<!-- add here -->\n- [ ]\n").beats).toEqual({});
});

test("an interval that cannot be read never falls back to a more costly one", () => {
  const { beats, problems } = read("", "- Audit (every quarter or so)\n");
  expect(beats).toEqual({});
  expect(problems).toEqual([expect.stringMatching(/^1: "every quarter or so" is not an interval/)]);
});

test("an agent has its own interval and hours, or the company's", () => {
  const company = "\n## Policies\n### Working Hours\n- **Active hours:** 08:00-22:00\n";
  expect(read(`- **Heartbeat:** 2h\n${company}`, "- Look")).toMatchObject({
    beats: { "every 2h": ["Look"] },
    hours: [{ from: 480, to: 1320 }],
  });
  expect(read(`- Active hours: 9am-5pm\n${company}`, "- Look").hours).toEqual([{ from: 540, to: 1020 }]);
  expect(read("- **Heartbeat:** off\n", "- Look (hourly)").beats).toEqual({});
});
