import { describe, expect, test } from "vitest";
import { shown } from "./support/company.ts";
import { finish, requestsFor, scriptRuns, textOf, use } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";

const company = sharedCompany();
const DAY = 24 * 3_600_000;
const said = (task) => company.thread(task).slice(1).map(shown);
const ops = (since) => company.slack.messages("ops").slice(since).map(shown);
const callsOf = (task) =>
  company.sql("select state, microdollars::integer from agent_os.model_calls where task = $1 order by at", [
    task.id.slice(2),
  ]);

/** Sonnet's output costs $10 a million tokens. */
const costing = (cents, reply) => ({
  ...reply,
  usage: {
    input_tokens: 0,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: cents * 1_000,
  },
});
const working = (cents) => costing(cents, use("recall", { query: "anything" }));

async function commitOrg({ identity = "", kai = "", more = "" }) {
  const org = `# Test\n\n## Identity\n\n- **Time zone:** Asia/Tokyo\n${identity}\n\n## Structure\n\n### Kai\n- **Model:** sonnet\n${kai}\n\n### Bob\n- **Model:** sonnet\n\n${more}\n\n## Notes\n\n${crypto.randomUUID()}\n`;
  await company.commit({ "ORG.md": org });
  await company.tick();
  await company.settle();
}

/** A new day under these settings, at noon in Tokyo. Returns how many messages #ops has had. */
async function newDay(settings = {}) {
  await commitOrg(settings);
  const [{ now }] = await company.sql("select agent_os.now()");
  await company.advance(DAY - ((now.getTime() - 3 * 3_600_000) % DAY));
  await company.settle();
  return company.slack.messages("ops").length;
}

async function run(assignee, ...replies) {
  scriptRuns(company, ...replies);
  const task = await company.createTask({ assignee });
  await company.settle();
  return company.task(task.id);
}

describe("a budget that runs out", () => {
  test("warns once, stops once, holds the work at no cost, and goes on from its checkpoint at a tap", async () => {
    const since = await newDay({ kai: "- **Daily budget:** $0.50" });
    const task = await run("kai", ...[14, 14, 14, 4, 3].map(working), finish("Done at last"));
    const second = await company.createTask({ assignee: "kai" });
    await company.advance(3_600_000);
    await company.settle();
    await company.tick();

    expect(await company.sql("select from agent_os.jobs where queue = 'agent:kai'")).toEqual([]);
    expect([task, second].map((one) => requestsFor(company, one).length)).toEqual([5, 0]);
    expect(ops(since)).toEqual([
      expect.stringContaining("Kai's budget for today is 84% spent: $0.42 of $0.50"),
      expect.stringMatching(
        /cannot cover another model call: \$0.49 of \$0.50 spent. Work is held until tomorrow/,
      ),
    ]);
    expect(said(task)).toEqual([expect.stringContaining(`${task.id} is held`)]);
    expect(await company.command("status")).toContain("Kai's budget for today is holding 2 tasks");

    const press = { channel: "ops", ts: company.slack.messages("ops").at(-1).ts, label: "Raise to $1" };
    await company.slack.press(press);
    await company.slack.press(press);
    await company.settle();
    expect(ops(since).slice(2)).toEqual([
      expect.stringMatching(/now \$1, with \$0.49 spent.*Resuming 2 held tasks/),
      expect.stringContaining("already $1"),
    ]);
    expect(said(task).at(-1)).toContain("Done at last");
    expect(requestsFor(company, task).at(-1).messages).toHaveLength(11);
    expect(await company.command("status")).not.toContain("holding");
  });

  test("is back at midnight in the company's time zone, and a raise is not", async () => {
    await newDay({ identity: "- **Daily budget:** $0.10" });
    await company.command("raise budget by $0.05");
    const task = await run("kai", working(10), working(4), finish("Next day"));
    await company.advance(11.9 * 3_600_000);
    await company.settle();
    expect(requestsFor(company, task)).toHaveLength(2);
    await company.advance(0.2 * 3_600_000);
    await company.untilStatus(task, "done");
    expect(await company.command("spend yesterday")).toMatch(/Spent yesterday: \$0.14[\s\S]* of \$0.10/);
  });

  test("for a task outlasts the day, and is raised from its thread", async () => {
    await newDay({ identity: "- **Task budget:** $0.10" });
    const task = await run("kai", working(9), finish("Raised"));
    await company.advance(DAY);
    await company.settle();
    expect(said(task)).toEqual([expect.stringContaining("held until you raise it")]);
    await company.reply(task, "Raise budget to $20");
    await company.untilStatus(task, "done");
    expect(await company.command(`spend ${task.id}`)).toContain("of $20");
  });

  test("in tokens is lifted by a change to ORG.md", async () => {
    await newDay({ kai: "- **Daily budget:** $5 and 20k tokens" });
    const task = await run("kai", working(19), finish("More tokens"));
    expect(said(task)).toEqual([expect.stringContaining("19K tokens of 20K tokens")]);
    await commitOrg({ kai: "- **Daily budget:** $5" });
    await company.tick();
    await company.untilStatus(task, "done");
  });

  test("lets a held task be cancelled for good", async () => {
    await newDay({ kai: "- **Daily budget:** $0.01" });
    const task = await run("kai", finish("Never"));
    await company.reply(task, "cancel");
    expect(await company.command("raise kai's budget by $5")).not.toContain("Resuming");
    await company.settle();
    expect(requestsFor(company, task)).toEqual([]);
  });

  test("stops the small model too", async () => {
    const since = await newDay({ identity: "- **Daily budget:** $0.01" });
    company.model.script(() => costing(19.9, { text: "{}" }));
    await company.command("what a lovely morning it is");
    await company.settle();
    const asked = company.model.requests.length;
    await company.command("what a lovely evening it is");
    await company.settle();
    expect(company.model.requests).toHaveLength(asked);
    expect(ops(since).join("\n")).toMatch(/could not read your message.*budget for today is spent/);
    expect(await company.command("spend")).toContain("Reading your messages");
  });

  test("for a run's tokens ends the run", async () => {
    await newDay({ kai: "- **Max tokens:** 20k" });
    expect(said(await run("kai", working(19)))).toEqual([expect.stringContaining("cap of 20K tokens")]);
  });
});

describe("runs at once", () => {
  const CREW = "### Crew\n- **Model:** sonnet\n- **Count:** 17";
  async function startFifty() {
    await company.command("pause all");
    const drafts = Array.from({ length: 50 }, (_, n) => ({
      title: "Rush",
      assignee: `crew-${(n % 17) + 1}`,
    }));
    const tasks = await Promise.all(drafts.map((draft) => company.api("/tasks", draft)));
    await company.command("resume");
    return tasks;
  }
  const settleSlowly = () =>
    expect
      .poll(
        () =>
          company
            .advance(2_000)
            .then(() => company.sql("select from agent_os.jobs where queue like 'agent:%'")),
        {
          interval: 1_000,
          timeout: 50_000,
        },
      )
      .toEqual([]);

  test("cannot overshoot, though each writes all it may", async () => {
    const since = await newDay({ identity: "- **Daily budget:** $2", more: CREW });
    const before = company.model.requests.length;
    company.model.script(({ max_tokens }) => costing(max_tokens / 1_000, finish("All I may")));
    const tasks = await startFifty();
    await settleSlowly();
    await company.settle();

    const billed = company.model.requests
      .slice(before)
      .reduce((sum, { max_tokens }) => sum + max_tokens * 10, 0);
    expect(billed).toBeLessThanOrEqual(2_000_000);
    expect(billed).toBeGreaterThan(1_900_000);
    expect(ops(since).filter((text) => text.includes("% spent"))).toHaveLength(1);
    expect(ops(since).filter((text) => text.includes("Work is held"))).toHaveLength(1);
    for (const task of tasks) await company.command("cancel", task);
  }, 120_000);

  test("wait for each other's reservations, and nothing is reported", async () => {
    const since = await newDay({ kai: "- **Daily budget:** $0.25" });
    const { promise, resolve } = Promise.withResolvers();
    scriptRuns(company, promise, finish("Second"));
    const first = await company.createTask({ assignee: "kai" });
    await expect.poll(() => requestsFor(company, first)).toHaveLength(1);
    const second = await company.createTask({ assignee: "kai" });
    const attempts = "select max(attempt) as most from agent_os.jobs where queue = 'agent:kai'";
    await expect.poll(async () => (await company.sql(attempts))[0].most).toBeGreaterThan(1);
    expect(requestsFor(company, second)).toEqual([]);
    resolve(finish("First"));
    await company.settle();
    expect([...said(second), ...ops(since)]).toEqual([expect.stringContaining("Second")]);
  });
});

describe("what a call is charged", () => {
  test("its reservation when cut short, and nothing when refused", async () => {
    await newDay();
    const task = await run(
      "kai",
      { text: "Half", cut: true },
      { status: 429, retryAfter: 1 },
      costing(1, finish("Ok")),
    );
    const [cut, ...rest] = await callsOf(task);
    expect(cut.state).toBe("interrupted");
    expect(cut.microdollars).toBeGreaterThan(160_000);
    expect(rest.map(({ microdollars }) => microdollars)).toEqual([0, 10_000]);
    expect(await company.command(`spend ${task.id}`)).toContain("1 cut short");
  });

  test("its reservation when cut before its first event", async () => {
    const task = await run("kai", { text: "Unheard", cut: "at once" }, costing(1, finish("Ok")));
    const [cut] = await callsOf(task);
    expect(cut.state).toBe("interrupted");
    expect(cut.microdollars).toBeGreaterThan(160_000);
  });

  test("its reservation, once, when its lease is lost", async () => {
    const { promise, resolve } = Promise.withResolvers();
    scriptRuns(company, promise, costing(1, finish("From the new holder")));
    const task = await company.createTask({ assignee: "bob" });
    await expect.poll(() => requestsFor(company, task)).toHaveLength(1);
    const [{ microdollars: reserved }] = await callsOf(task);
    await company.advance(40_000);
    await company.untilStatus(task, "done");
    resolve(costing(1, finish("Stale")));
    await company.tick();
    expect(await callsOf(task)).toEqual([
      { state: "interrupted", microdollars: reserved },
      { state: "settled", microdollars: 10_000 },
    ]);
    const { data } = (await company.events(task)).findLast(({ type }) => type === "run.ended");
    expect(data.microdollars).toBe(reserved + 10_000);
  });

  test("is never refunded, and the totals equal the ledger", async () => {
    await expect(company.sql("update agent_os.model_calls set microdollars = 0")).rejects.toThrow(
      "never refunded",
    );
    const [totals] = await company.sql(`
      select sum(spent_microdollars) - (select sum(microdollars) from agent_os.model_calls) as drift,
        sum(reserved_microdollars) as reserved
      from agent_os.budgets where scope = 'company'`);
    expect(totals).toEqual({ drift: "0", reserved: "0" });
  });
});

describe("words", () => {
  test("`spend` shows where it went", async () => {
    await newDay();
    const dear = await run("bob", costing(12, finish("Dear")));
    const cheap = await run("kai", costing(3, finish("Cheap")));
    expect(await company.command("spend")).toBe(
      [
        "**Spent today: $0.15**\n15K tokens in 2 model calls\nThe company's budget for today: $0.15 of $25",
        "**Top agents**\n- $0.12 · Bob\n- $0.03 · Kai",
        `**Top tasks**\n- $0.12 · ${dear.id} A test task\n- $0.03 · ${cheap.id} A test task`,
      ].join("\n\n"),
    );
    expect(await company.command("Spend Kai")).toContain("Spent by Kai today: $0.03");
    expect(await company.command("spend", dear)).toContain(`Spent on ${dear.id}: $0.12`);
    expect(await company.command("spend this week")).toContain("Spent this week");
  });

  test.each([
    ["raise budget to $50", "The company's budget for today is now $50"],
    ["raise budget to $5", "already $50"],
    ["lower the budget to 30 dollars", "is now $30"],
    ["raise Kai’s budget by $5", "Kai's budget for today is now $15"],
    ["raise budget for bob to 80M tokens", "is now 80M tokens"],
    ["raise budget to $1,500", "no commas"],
    ["raise budget", "I need an amount"],
    ["raise kia's budget by $5", "no agent called “kia”"],
    ["raise budget T-9999 to $20", "There is no T-9999"],
  ])("%s", async (text, reply) => {
    expect(await company.command(text)).toContain(reply);
  });

  test.each(["raise the budget to $500", "raise the ad budget to $500", "spend less time on it"])(
    "“%s” in a task that no budget holds is for its agent",
    async (text) => {
      const task = await run("kai", finish("A plan"));
      await company.reply(task, text);
      await company.settle();
      expect(textOf(requestsFor(company, task).at(-1).messages)).toContain(text);
      expect(await company.command("spend", task)).toContain("of $5");
    },
  );
});

describe("loops", () => {
  const loopNotices = (task) => said(task).filter((text) => text.includes("no word from you"));

  test("agents that keep handing a task back are reported once", async () => {
    company.model.script(({ messages, system }) =>
      messages.length > 3
        ? finish("Stuck", { outcome: "partial" })
        : use("hand_off", { to: textOf(system).includes("You are Kai") ? "bob" : "kai", note: "Yours" }),
    );
    const task = await company.createTask({ assignee: "kai" });
    await company.settle();
    expect(loopNotices(task)).toEqual([expect.stringContaining("changed hands 6 times")]);
  });

  test("runs with no result are held until the orchestrator speaks", async () => {
    await newDay({ kai: "- **Max turns:** 4" });
    company.model.script(({ messages }) =>
      messages.length < 7 ? working(0) : use("hand_off", { to: "kai", note: "Nearly there" }),
    );
    const task = await company.createTask({ assignee: "kai" });
    await company.untilStatus(task, "blocked");
    await company.tick();
    await company.settle();
    expect(requestsFor(company, task)).toHaveLength(16);
    expect(loopNotices(task)).toEqual([expect.stringContaining("4 runs in a row with no result")]);
    scriptRuns(company, finish("There"));
    await company.reply(task, "retry");
    await company.untilStatus(task, "done");
  });

  test("a task that its own outcomes keep waking is held", async () => {
    await company.command("pause all");
    const task = await company.createTask({ assignee: "bob" });
    await company.sql("update agent_os.tasks set hops = 7 where id = $1", [task.id.slice(2)]);
    await company.command("resume");
    await company.settle();
    expect(requestsFor(company, task)).toEqual([]);
    expect(loopNotices(task)).toEqual([expect.stringContaining("kept waking it")]);
  });
});

test("the ledger itself refuses a reservation that does not fit", async () => {
  const ceilings = JSON.stringify([{ scope: "task:9999", period: "", microdollars: 1_000, tokens: 1_000 }]);
  const reserve = `insert into agent_os.model_calls (id, day, model, job, attempt, microdollars, tokens, ceilings)
    values (gen_random_uuid(), '', 'any', 0, 0, 70, 1, $1)`;
  const tries = await Promise.allSettled(Array.from({ length: 20 }, () => company.sql(reserve, [ceilings])));
  expect(tries.flatMap(({ reason }) => reason?.message ?? [])).toEqual(Array(6).fill("no room"));
});

test("`pause all` halts a run in flight before its next action and its next call", async () => {
  const { promise, resolve } = Promise.withResolvers();
  scriptRuns(company, promise, finish("Resumed"));
  const task = await company.createTask({ assignee: "bob" });
  await expect.poll(() => requestsFor(company, task)).toHaveLength(1);
  await company.command("pause all");
  resolve(use("report", { text: "During the pause" }));
  await company.untilStatus(task, "queued");
  await company.advance(5_000);
  expect((await callsOf(task)).map(({ state }) => state)).toEqual(["settled"]);
  expect(said(task)).toEqual([]);
  await company.command("resume");
  await company.untilStatus(task, "done");
});
