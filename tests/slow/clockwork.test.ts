import { advanceClock } from "@agent-os/plane/owner";
import { expect, onTestFinished, test } from "vitest";
import { wireTap } from "../../scripts/wire-tap.ts";
import { makeCompanyFolder, shown, startCompany } from "../support/company.ts";
import { finish, isRun } from "../support/model.ts";

const MINUTE = 60_000;
const STEP = 30 * MINUTE;
const DAY = 48 * STEP;
const ZONE = "Europe/London";

const DAYS = { day: /./, Sunday: /Sun/, weekday: /Mon|Tue|Wed|Thu|Fri/ };
const AGENTS = Array.from({ length: 12 }, (_, n) => `agent${n}`);
// London's clocks change at 01:00 and Berlin's at 02:00, so these times are skipped and repeated.
const SCHEDULES = Array.from({ length: 75 }, (_, n) => ({
  title: `Job ${n}`,
  agent: AGENTS[n % 12],
  days: Object.keys(DAYS)[n % 3],
  time: ["01:00", "01:30", "02:30", "09:00", "23:30"][n % 5],
  zone: n % 4 === 0 ? "Europe/Berlin" : ZONE,
}));
const DIGEST = { days: /Mon/, time: "08:00", zone: ZONE };

function orgFile(schedules) {
  const agents = AGENTS.map((id) => `### ${id}\n\nSweeps.\n\n- **Model:** haiku\n`);
  const lines = schedules.map(
    ({ days, time, zone, agent, title }) => `- Every ${days} at ${time} ${zone}, ${agent}: ${title}`,
  );
  return `# Clockwork\n\n## Identity\n\n- **Time zone:** ${ZONE}\n\n## Structure\n\n${agents.join("\n")}
## Schedules\n\n${lines.join("\n")}\n- Memory tidy: off\n- Skill review: off\n`;
}

/** From Intl alone, so that it shares nothing with the product's date libraries. */
function wallClock(instant, timeZone) {
  const at = new Date(instant);
  const [date, time] = at.toLocaleString("sv", { timeZone }).split(" ");
  return { date, time: time.slice(0, 5), weekday: at.toLocaleString("en", { timeZone, weekday: "short" }) };
}

/** On each of its days, a schedule is due when the wall clock first shows its time or a later one. */
function slotsBetween({ days, time, zone }, from, to) {
  const byDate = new Map();
  for (let instant = from - DAY; instant <= to; instant += STEP) {
    const wall = wallClock(instant, zone);
    if ((DAYS[days] ?? days).test(wall.weekday) && wall.time >= time && !byDate.has(wall.date))
      byDate.set(wall.date, instant);
  }
  return [...byDate.values()].filter((instant) => instant > from);
}

/** Noon UTC on the day of the next change of the clocks that is ten days away or more. */
function nextClockChange(after) {
  let noon = after - (after % DAY) + 10.5 * DAY;
  while (wallClock(noon, ZONE).time === wallClock(noon - DAY, ZONE).time) noon += DAY;
  return noon;
}

async function openCompany(schedules, options) {
  const folder = await makeCompanyFolder();
  await folder.commit({ "ORG.md": orgFile(schedules), "okrs.json": null });
  const company = await startCompany({ folder, schedules: true, ...options });
  onTestFinished(() => company.close().finally(folder.remove));
  await company.settle();
  return Object.assign(company, {
    async visit(instant, ticks = 1) {
      await advanceClock(company.owner, Math.max(instant - (await company.now()), 0));
      await Promise.all(Array.from({ length: ticks }, company.tick));
      await company.settle();
    },
    digests: () =>
      company.slack
        .messages("ops")
        .map(shown)
        .filter((text) => text.includes("**Weekly digest**")),
  });
}

test("around both changes of the clocks every slot fires once, and each digest agrees with Slack", async () => {
  const company = await openCompany(SCHEDULES);
  company.model.script((request) => (isRun(request) ? finish("All swept.") : undefined));
  const resultsInSlack = () =>
    company.slack.messages("engineering").filter((message) => shown(message).includes("All swept.")).length;
  const firings = (after) =>
    company.sql("select title, created_at from agent_os.tasks where created_at > $1 order by id", [
      new Date(after),
    ]);

  for (const _ of ["spring", "autumn"]) {
    const before = +(await company.now());
    const change = nextClockChange(before);
    const [from, to] = [change - 8 * DAY, change + 8 * DAY];
    await company.visit(from);
    const caughtUp = (await firings(before)).map(({ title }) => title);
    expect(caughtUp.toSorted()).toEqual([...new Set(caughtUp)].sort());
    await company.visit(from + MINUTE);

    const slots = new Map(SCHEDULES.map((schedule) => [schedule.title, slotsBetween(schedule, from, to)]));
    const digestSlots = slotsBetween(DIGEST, from, to);
    const dueTimes = [...new Set([...slots.values(), digestSlots].flat())].sort((a, b) => a - b);
    const resultsAtDigest = [];
    for (const [index, due] of dueTimes.entries()) {
      const droppedTicks = index % 3 === 0 ? 3 : 0;
      await company.visit(due + droppedTicks * MINUTE, index % 2 === 0 ? 3 : 1);
      await company.tick();
      if (digestSlots.includes(due)) resultsAtDigest.push(resultsInSlack());
    }

    const fired = Map.groupBy(await firings(from + MINUTE), ({ title }) => title);
    for (const [title, expected] of slots) {
      const halfHours = fired.get(title).map(({ created_at: at }) => at - (at % STEP));
      expect(halfHours, title).toEqual(expected);
    }
    expect(resultsAtDigest).toHaveLength(2);
    expect(company.digests().at(-1)).toContain(`Shipped: ${resultsAtDigest[1] - resultsAtDigest[0]}**`);
  }
  expect(resultsInSlack()).toBe((await firings(0)).length);
});

test("a week with nothing due calls no model, posts only its digest, and a tick is three statements", async () => {
  using tap = wireTap();
  const company = await openCompany([], { connectThrough: tap.through });
  const start = +(await company.now());
  const posts = () =>
    ["planning", "engineering", "ops", "dm"].flatMap((name) => company.slack.messages(name)).length;
  const postsBefore = posts();
  for (let instant = start; instant <= start + 7 * DAY; instant += STEP) await company.visit(instant);
  expect(company.model.requests).toEqual([]);
  expect(company.digests()).toHaveLength(1);
  expect(posts()).toBe(postsBefore + 1);

  const statements = [];
  for (let minute = 1; minute <= 5; minute++) {
    await expect.poll(() => tap.openConnections).toBe(0);
    const before = tap.statements;
    await company.visit(start + 7 * DAY + minute * MINUTE);
    await expect.poll(() => tap.openConnections).toBe(0);
    statements.push(tap.statements - before);
  }
  // One of the five may meet a scheduled report, which is not idleness.
  expect(statements.sort((a, b) => a - b)[2]).toBeLessThanOrEqual(3);
});
