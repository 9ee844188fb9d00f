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
    beatCrons: of("heartbeat").map(({ timing }) => timing.cron),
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

test.each([
  ["- Audit (every quarter or so)", '1: "every quarter or so"'],
  ["- Audit (twice a day)", '1: "twice a day"'],
  ["- Audit (2-4 times a day)", '1: "2-4 times a day"'],
  ["## Every quarter\n- Audit", '2: "Every quarter"'],
])("an interval that cannot be read never falls back to a more costly one: %j", (checklist, named) => {
  const { beats, problems } = read("", checklist);
  expect(beats).toEqual({});
  expect(problems).toEqual([expect.stringContaining(`${named} is not an interval`)]);
});

test("an agent has its own interval and hours, or the company's", () => {
  const company = "\n## Policies\n### Working Hours\n- **Active hours:** 08:00-22:00\n";
  expect(read(`- **Heartbeat:** 2h\n${company}`, "- Look")).toMatchObject({
    beats: { "every 2h": ["Look"] },
    hours: [{ from: 480, to: 1320 }],
  });
  for (const hours of [
    "9am-5pm",
    "9-5",
    "9:00 – 5:00",
    "9 - 5",
    "09:00 - 17:00 — lunch included",
    "09:00 to 17:00",
  ])
    expect(read(`- Active hours: ${hours}\n${company}`, "- Look").hours).toEqual([{ from: 540, to: 1020 }]);
  expect(read("- **Heartbeat:** off\n", "- Look (hourly)").beats).toEqual({});
});

test.each([
  ["- Look (4 hours)", "every 4 hours"],
  ["- Mondays: look", "Mondays"],
  ["- On Mondays, look", "On Mondays"],
  ["- Look (Fridays at 4pm)", "Fridays at 4pm"],
  ["## Weekly review\n- Look", "Weekly"],
  ["## Daily checks (8am)\n- Look", "Daily at 8am"],
  ["## Every heartbeat\n- Look", "every 45 minutes"],
  ["- Check that we close on Sundays", "every 45 minutes"],
  ["- Look (daily)\n- If nothing needs attention, reply HEARTBEAT_OK", "daily"],
])("%j runs %s", (checklist, words) => {
  const { beats, problems } = read("", checklist);
  expect([Object.keys(beats), problems]).toEqual([[words], []]);
});

test("an item with no time of day waits for the active hours", () => {
  const { beatCrons } = read(
    "- Active hours: 1:30-10pm\n",
    "- News (daily)\n- Bill (daily at 9)\n- Plan (weekly)",
  );
  expect(beatCrons).toEqual(["30 13 * * *", "0 9 * * *", "30 13 * * MON"]);
});

test("quiet hours may have spaces around their dash", () => {
  expect(read("\n## Identity\n- **Quiet hours:** 11pm - 6am\n").problems).toEqual([]);
});
