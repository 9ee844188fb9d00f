import { listen } from "@agent-os/local";
import { advanceClock } from "@agent-os/plane/owner";
import { Hono } from "hono";
import { afterAll, describe, expect, test } from "vitest";
import { agentOs } from "./support/cli.ts";
import { shown } from "./support/company.ts";
import { finish, scriptRuns, use } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

let pings = 0;
const monitor = await listen(new Hono().get("/", (context) => context.text(`${++pings}`)));
afterAll(() => monitor.close());

const company = sharedCompany({ settings: { DEAD_MANS_SWITCH_URL: monitor.url } });

const inOps = (words) =>
  company.slack
    .messages("ops")
    .map(shown)
    .filter((text) => text.includes(words));
const inThread = (task, words) =>
  company
    .thread(task)
    .map(shown)
    .filter((text) => text.includes(words));
const concerns = async (task) =>
  (await company.events(task))
    .filter(({ type }) => type === "task.escalated")
    .map(({ data }) => data.concern);
const health = async (query = "") => {
  const response = await fetch(`${company.url}/health${query}`);
  return { status: response.status, ...(await response.json()) };
};
const kinds = async () => (await health()).troubles.map(({ kind }) => kind);
const cancel = (...tasks) => Promise.all(tasks.map((task) => company.command("cancel", task)));

/** Moves the clock, with ticks doubled. */
async function pass(milliseconds) {
  await advanceClock(company.owner, milliseconds);
  await Promise.all([company.tick(), company.tick()]);
}

describe("org health", () => {
  test("counts work, hand-offs, escalations and cost, and says what waits", async () => {
    const org =
      "# Acme\n\n## Structure\n\n### Steph\n\n### Kai\n\n- **Reports to:** Steph\n\n### Bob\n\n- **Reports to:** Kai\n\n### Ben\n";
    await company.commit({ "ORG.md": org });
    await company.tick();
    await company.settle();
    scriptRuns(
      company,
      use("hand_off", { to: "bob", note: "Build it" }),
      finish("Built"),
      use("ask_human", { question: "Blue?" }),
    );
    await company.untilStatus(await company.createTask({ assignee: "kai" }), "done");
    const asked = await company.createTask({ title: "Pick a <!channel> colour", assignee: "ben" });
    await company.untilStatus(asked, "waiting");
    await pass(20 * MINUTE);
    await company.settle();

    const status = await company.api("/status");
    const ledger = await company.sql(
      "select agent, sum(microdollars)::integer as cost from agent_os.model_calls group by 1",
    );
    const cost = Object.fromEntries(ledger.map(({ agent, cost }) => [agent, cost]));
    expect(status).toMatchObject({
      troubles: [],
      pipeline: { done: 1, waiting: 1, running: 0 },
      waiting: { count: 1, tasks: [{ id: asked.id, cause: "Ben needs your answer." }] },
      escalations: { tasks: 2, escalated: 1, rate: 0.5 },
      bottlenecks: [{ holder: null, tasks: 1 }],
      handOffs: [
        { from: "kai", to: "bob", count: 1 },
        { from: null, to: "ben", count: 1 },
        { from: null, to: "kai", count: 1 },
      ],
      cost: {
        microdollars: cost.kai + cost.bob + cost.ben,
        teams: [
          { manager: "steph", agents: 3, microdollars: cost.kai + cost.bob },
          { manager: "kai", agents: 2, microdollars: cost.kai + cost.bob },
        ],
      },
    });
    expect(status.agents.slice(0, 4).map(({ state, microdollars }) => [state, microdollars])).toEqual(
      [0, cost.kai, cost.bob, cost.ben].map((spent) => ["idle", spent]),
    );
    expect((await agentOs("status", "--dir", company.dir)).stdout).toContain("Kai → Bob · 1");
  });

  test("the Home tab shows it to the orchestrator, and to nobody else", async () => {
    const { slack } = company;
    await slack.openHome({ tab: "messages" });
    await slack.openHome({ user: "U0GUEST" });
    await company.settle();
    expect(slack.home()).toBeUndefined();
    expect(slack.home("U0GUEST").blocks.map(({ text }) => text.text)).toEqual([
      expect.stringContaining("only for"),
    ]);

    await slack.openHome();
    await expect.poll(() => JSON.stringify(slack.home())).toContain("Pick a &lt;!channel&gt; colour");
    await company.command("cancel T-2");
  });

  test("cost is for the same seven days as the rest, to the minute", async () => {
    const [{ first, last }] = await company.sql(
      "select min(at) as first, max(at) as last from agent_os.model_calls",
    );
    const { cost, agents } = await company.api("/status");
    await pass(+first + 7 * DAY - MINUTE - (await company.now()));
    expect(await company.api("/status")).toMatchObject({ cost, agents, escalations: { tasks: 2 } });
    await pass(last - first + 2 * MINUTE);
    expect(await company.api("/status")).toMatchObject({
      cost: { microdollars: 0 },
      escalations: { tasks: 0 },
    });
    await company.settle();
  });

  test("the Home tab names each of 500 agents within Slack's limits", async () => {
    await company.sql(`insert into agent_os.agents (id, position, name, role, description, model, reports_to, caps)
      select 'extra-' || n, 100 + n, 'R&D <agent> 李明 number ' || n, '', '', model, 'extra-' || (n - 1), caps
      from agent_os.agents, generate_series(1, 496) n where id = 'kai'`);
    await company.slack.openHome();
    await expect.poll(() => JSON.stringify(company.slack.home()).match(/李明/g)).toHaveLength(496);
    await company.sql("delete from agent_os.agents where id like 'extra-%'");
  });
});

describe("the watchdog", () => {
  async function failingTask() {
    scriptRuns(company, { status: 529 });
    const task = await company.createTask({ assignee: "kai" });
    await expect.poll(async () => (await company.api("/status")).failures).toHaveLength(1);
    return task;
  }

  test("raises an overdue task once for each due date", async () => {
    const task = await company.createTask({ status: "proposed", due: "in 2 hours" });
    expect(shown(company.thread(task)[0])).toContain("Due ");
    await pass(60 * MINUTE);
    expect(await concerns(task)).toEqual([]);
    await pass(90 * MINUTE);
    await pass(90 * MINUTE);
    await company.settle();
    expect(
      inThread(task, "is overdue by 30 minutes.\nIt is a proposal with no answer. Say `approve"),
    ).toHaveLength(1);
    expect(await company.command("status")).toContain(`Overdue: ${task.id}`);

    await company.command("due in 1 hour", task);
    await pass(90 * MINUTE);
    expect(await concerns(task)).toEqual(["overdue", "overdue"]);
    await company.command("no due date", task);
    expect(await company.task(task.id)).toMatchObject({ status: "proposed", due: null });
    await cancel(task);
  });

  test.each(["soon", "3/4", "2020-01-01T00:00:00Z"])("the API refuses %s as a due date", async (due) => {
    const response = await company.request("/tasks", { title: "Late", due });
    expect([response.status, (await response.json()).error]).toEqual([400, expect.stringContaining("due:")]);
  });

  test("a rollback takes a due date back", async () => {
    const task = await company.createTask({ status: "proposed", due: "2099-03-15T16:00:00+01:00" });
    await pass(10 * MINUTE);
    await company.command("due friday", task);
    await company.command("rollback everything last 5 minutes");
    await company.command("confirm");
    expect(await company.task(task.id)).toMatchObject({
      status: "proposed",
      due: "2099-03-15T15:00:00.000Z",
    });
    await cancel(task);
  });

  test("many that have waited for days are one message, once, and make no task", async () => {
    const tasks = await Promise.all(
      Array.from({ length: 8 }, () => company.createTask({ status: "proposed" })),
    );
    await pass(3 * DAY + MINUTE);
    await pass(3 * DAY);
    await company.settle();
    expect(inOps("need attention")).toEqual([
      expect.stringMatching(/8 tasks.*waited on you for 3 days.*And 2 more/s),
    ]);
    expect((await company.api("/tasks?open=true")).tasks).toHaveLength(8);
    await cancel(...tasks);
  });

  test("a pause explains a wait, even just after it ends", async () => {
    await company.command("pause Kai");
    const task = await company.createTask({ assignee: "kai" });
    await pass(DAY);
    expect((await company.api("/status")).agents[1]).toMatchObject({
      state: "idle",
      heldBy: "pause",
      queued: 1,
    });
    await company.command("resume Kai");
    await company.tick();
    await company.untilStatus(task, "done");
    expect(await concerns(task)).toEqual([]);
  });

  test("a run that keeps failing is raised once, with its cause", async () => {
    const task = await failingTask();
    await pass(40 * MINUTE);
    await pass(40 * MINUTE);
    expect(await concerns(task)).toEqual(["stuck"]);
    await expect
      .poll(() => inThread(task, "no progress for 40 minutes.\nKai's run keeps failing:"))
      .toHaveLength(1);
    expect((await company.api("/status")).agents[1]).toMatchObject({ state: "stuck", task: { id: task.id } });

    scriptRuns(company, finish("Back"));
    await pass(2 * MINUTE);
    await company.untilStatus(task, "done");
  });

  test("a run whose job was lost is queued again", async () => {
    const task = await failingTask();
    await company.sql("delete from agent_os.jobs where queue = 'agent:kai'");
    scriptRuns(company, finish("Back"));
    await pass(40 * MINUTE);
    await company.untilStatus(task, "done");
    await expect.poll(() => inThread(task, "Its run was lost")).toHaveLength(1);
  });

  test("the third like request is offered a schedule, and the fourth is not", async () => {
    const ask = async (...texts) => {
      for (const text of texts) await company.command(text);
      await pass(0);
      await company.settle();
    };
    await ask("Kai: summarise the support tickets", "Kai: Summarise this week's support tickets");
    expect(inOps("three times")).toEqual([]);
    await ask("Kai: summarise new support tickets");
    await ask("Kai: summarise the support tickets");
    expect(inOps("three times")).toEqual([
      expect.stringMatching(/`every \w+day at 9, Kai: summarise new support tickets`/),
    ]);
  });
});

describe("/health and the dead man's switch", () => {
  async function isPinged() {
    const before = pings;
    await company.tick();
    return pings > before;
  }

  test("a stopped tick shows, and is a 503 only for a strict monitor", async () => {
    expect(await health("?strict")).toMatchObject({ status: 200, ok: true, troubles: [] });
    await advanceClock(company.owner, 10 * MINUTE);
    expect(await health()).toMatchObject({ status: 200, ok: false, troubles: [{ kind: "tick_stopped" }] });
    expect((await health("?strict")).status).toBe(503);
    expect(await company.command("status")).toContain("The tick has stopped");
    expect(await isPinged()).toBe(true);
    await company.settle();
  });

  test("an archived channel shows until its post is delivered", async () => {
    company.slack.failNext("chat.postMessage", { error: "is_archived" });
    await company.api("/tasks", { title: "A secret plan", status: "proposed" });
    await expect.poll(kinds).toEqual(["chat_channel"]);
    expect(JSON.stringify(await health())).not.toContain("secret");
    expect(await isPinged()).toBe(false);
    await company.command("retry");
    await company.settle();
    expect(await isPinged()).toBe(true);
    await company.settle();
  });

  test("a revoked token shows until Slack takes it again", async () => {
    company.slack.failNext("chat.postMessage", { error: "token_revoked" }, 2);
    await company.api("/tasks", { title: "Another", status: "proposed" });
    await expect.poll(kinds).toEqual(["chat_token"]);
    await expect.poll(kinds).toEqual([]);
  });

  test("a tick that fails sends no ping, and shows", async () => {
    await company.sql("revoke select on agent_os.budget_holds from agent_os_worker");
    expect(await isPinged()).toBe(false);
    await company.sql("grant select on agent_os.budget_holds to agent_os_worker");
    expect(await kinds()).toContain("tick_failing");
  });
});
