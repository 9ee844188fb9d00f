import { listen } from "@agent-os/local";
import { advanceClock } from "@agent-os/plane/owner";
import { Hono } from "hono";
import { test } from "vitest";
import { wireTap } from "../../scripts/wire-tap.ts";
import { makeCompanyFolder, shown, startCompany } from "../support/company.ts";
import { finish, isRun } from "../support/model.ts";

const MINUTE = 60_000;
const STEP = 30 * MINUTE;
const DAY = 48 * STEP;
const ZONE = "Europe/London";
const OTHER_ZONE = "Europe/Berlin";

const DAYS = { day: /./, weekday: /Mon|Tue|Wed|Thu|Fri/, Sunday: /Sun/, Monday: /Mon/, Saturday: /Sat/ };
const AGENTS = Array.from({ length: 12 }, (_, n) => `agent${n}`);
// On a Sunday, London's clocks change at 01:00 and Berlin's at 02:00, so these times are skipped and repeated.
const SCHEDULES = Array.from({ length: 75 }, (_, n) => ({
  title: `Job ${n}`,
  agent: AGENTS[n % 12],
  days: [...Object.keys(DAYS), "Sunday", "Sunday"][n % 7],
  time: ["01:00", "01:30", "02:30", "10:00", "23:30"][n % 5],
  zone: n % 4 === 0 ? OTHER_ZONE : ZONE,
}));
const FREE = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
};
const DIGEST = { days: "Monday", time: "08:00", zone: ZONE };
/** One cent, at Sonnet's price. */
const RUN_USAGE = { ...FREE, input_tokens: 5_000 };

function orgFile(schedules) {
  const agents = AGENTS.map((id) => `### ${id}\n\nSweeps.\n\n- **Model:** sonnet\n`);
  const lines = schedules.map(
    ({ days, time, zone, agent, title }) => `- Every ${days} at ${time} ${zone}, ${agent}: ${title}`,
  );
  return `# Clockwork\n\n## Identity\n\n- **Time zone:** ${ZONE}\n\n## Structure\n\n${agents.join("\n")}
## Schedules\n\n${lines.join("\n")}\n- Memory tidy: off\n- Skill review: off\n`;
}

// From Intl alone, so that they share nothing with the product's date libraries.
const CLOCKS = Object.fromEntries(
  [ZONE, OTHER_ZONE].map((timeZone) => [
    timeZone,
    new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" }),
  ]),
);
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

function wallClock(instant, zone) {
  const [date, time] = CLOCKS[zone].format(instant).split(" ");
  return { date, time, weekday: WEEKDAYS[new Date(date).getUTCDay()] };
}

/** On each of its days, a schedule is due when the wall clock first shows its time or a later one. */
function slotsBetween({ days, time, zone }, from, to) {
  const byDate = new Map();
  for (let instant = from - DAY; instant <= to; instant += STEP) {
    const wall = wallClock(instant, zone);
    if (DAYS[days].test(wall.weekday) && wall.time >= time && !byDate.has(wall.date))
      byDate.set(wall.date, instant);
  }
  return [...byDate.values()].filter((instant) => instant > from);
}

/** Noon UTC on the day of the next change of the clocks that is three weeks away or more. */
function nextClockChange(after) {
  let noon = after - (after % DAY) + 21.5 * DAY;
  while (wallClock(noon, ZONE).time === wallClock(noon - DAY, ZONE).time) noon += DAY;
  return noon;
}

async function openCompany(schedules, { settings, ...options } = {}) {
  const folder = await makeCompanyFolder(settings);
  await folder.commit({ "ORG.md": orgFile(schedules), "okrs.json": null });
  const company = await startCompany({ folder, schedules: true, ...options });
  await company.settle();
  return Object.assign(company, {
    [Symbol.asyncDispose]: () => company.close().finally(folder.remove),
    async visit(instant, ticks = 1) {
      await advanceClock(company.owner, Math.max(instant - (await company.now()), 0));
      await Promise.all(Array.from({ length: ticks }, company.tick));
      await company.settle(2 * MINUTE);
    },
    posts: () => ["planning", "engineering", "ops", "dm"].flatMap((name) => company.slack.messages(name)),
    digests: () =>
      company.slack
        .messages("ops")
        .map(shown)
        .filter((text) => text.includes("**Weekly digest**")),
  });
}

/** The digest's figures for the slots between two instants. */
function figuresFor(from, to) {
  const runs = SCHEDULES.flatMap((schedule) => slotsBetween(schedule, from, to).map(() => schedule.agent));
  const byAgent = new Map([...Map.groupBy(runs, String)].map(([agent, own]) => [agent, own.length]));
  return { shipped: runs.length, byAgent };
}

test.concurrent.for([1, 2])(
  "around change %i of the clocks every slot fires once, and the digest equals an independent count",
  async (nth, { expect }) => {
    await using company = await openCompany(SCHEDULES);
    company.model.script((request) =>
      isRun(request) ? { ...finish("All swept."), usage: RUN_USAGE } : { text: "A tidy week.", usage: FREE },
    );
    const pingsInSlack = () =>
      company.posts().filter(({ blocks }) => blocks?.some(({ block_id }) => block_id === "ping")).length;
    const firings = (after) =>
      company.sql("select title, created_at from agent_os.tasks where created_at > $1 order by id", [
        new Date(after),
      ]);

    const before = +(await company.now());
    const change = nextClockChange(nth === 1 ? before : nextClockChange(before));
    const [from, to] = [change - 7 * DAY, change + 7 * DAY];
    await company.visit(from);
    const caughtUp = (await firings(before)).map(({ title }) => title);
    expect(caughtUp.toSorted()).toEqual(SCHEDULES.map(({ title }) => title).sort());

    const slots = new Map(SCHEDULES.map((schedule) => [schedule.title, slotsBetween(schedule, from, to)]));
    const digestSlots = slotsBetween(DIGEST, from, to);
    // The night's catch-up is let go first, so that its ping and the digest's count cannot race.
    const mornings = digestSlots.map((slot) => slot - STEP);
    const dueTimes = [...new Set([...slots.values(), mornings, digestSlots].flat())].sort((a, b) => a - b);
    const pingsBeforeDigest = [];
    for (const [index, due] of dueTimes.entries()) {
      if (digestSlots.includes(due)) pingsBeforeDigest.push(pingsInSlack());
      const droppedTicks = index % 3 === 0 ? 3 : 0;
      await company.visit(due + droppedTicks * MINUTE, index % 2 === 0 ? 3 : 1);
      await company.tick();
    }

    const fired = Map.groupBy(await firings(from + STEP), ({ title }) => title);
    for (const [title, expected] of slots) {
      const halfHours = fired.get(title).map(({ created_at: at }) => at - (at % STEP));
      expect(halfHours, title).toEqual(expected);
    }

    // The second digest's week has the change in it.
    expect(digestSlots).toHaveLength(2);
    const { shipped, byAgent } = figuresFor(...digestSlots);
    const digest = company.digests().at(-1);
    expect(digest).toContain(`Shipped: ${shipped}**`);
    expect(Number(/Spent: \$([\d.]+)/.exec(digest)[1])).toBe(shipped / 100);
    expect(digest).toContain(`Interruptions: ${pingsBeforeDigest[1] - pingsBeforeDigest[0]}**`);
    const rows = [...digest.matchAll(/^[█▁]+ +(?:(\d+)|\$([\d.]+) +\S+) (agent\d+)$/gim)];
    expect(rows).toHaveLength(14);
    for (const [row, tasks, dollars, agent] of rows)
      expect(Number(tasks ?? Math.round(dollars * 100)), row).toBe(byAgent.get(agent.toLowerCase()));

    await company.settle();
    const results = company.slack
      .messages("engineering")
      .filter((post) => shown(post).includes("All swept."));
    expect(results).toHaveLength((await firings(0)).length);
  },
);

test.concurrent("a week with nothing due calls no model, posts only its digest, and a tick is three statements", async ({
  expect,
  onTestFinished,
}) => {
  using tap = wireTap();
  let pings = 0;
  const monitor = await listen(new Hono().get("/", (context) => context.text(`${++pings}`)));
  onTestFinished(() => monitor.close());
  const settings = { DEAD_MANS_SWITCH_URL: monitor.url };
  await using company = await openCompany([], { settings, connectThrough: tap.through });
  const start = +(await company.now());
  const postsBefore = company.posts().length;
  for (let instant = start; instant <= start + 7 * DAY; instant += STEP) await company.visit(instant);
  expect(company.model.requests).toEqual([]);
  expect(company.digests()).toHaveLength(1);
  expect(company.posts()).toHaveLength(postsBefore + 1);

  const statements = [];
  const pingsBefore = pings;
  for (let minute = 1; minute <= 5; minute++) {
    await expect.poll(() => tap.openConnections).toBe(0);
    const before = tap.statements;
    await company.visit(start + 7 * DAY + minute * MINUTE);
    await expect.poll(() => tap.openConnections).toBe(0);
    statements.push(tap.statements - before);
  }
  // One of the five may meet a scheduled report, which is not idleness.
  const [fewest, , median] = statements.sort((a, b) => a - b);
  expect(fewest).toBeGreaterThan(0);
  expect(median).toBeLessThanOrEqual(3);
  expect(pings - pingsBefore).toBe(statements.length);
});
