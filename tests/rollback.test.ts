import { advanceClock } from "@agent-os/plane/owner";
import { beforeEach, describe, expect, test } from "vitest";
import { approveCommit } from "./support/approve-commit.ts";
import { shown } from "./support/company.ts";
import { finish, requestsFor, scriptRuns, textOf, use } from "./support/model.ts";
import { repoOf } from "./support/repo.ts";
import { sharedCompany } from "./support/shared-company.ts";

const company = sharedCompany();
const { git } = repoOf(company);
const statusOf = async (task) => (await company.task(task.id)).status;
const thread = (task) => company.thread(task).map(shown).join("\n");
const lastInOps = () => company.slack.messages("ops").at(-1);
const found = async (words) => JSON.stringify((await company.api(`/recall?q=${words}`)).results);

async function run(fields, ...replies) {
  scriptRuns(company, ...replies, finish("Done"));
  const task = await company.createTask({ assignee: "bob", ...fields });
  await company.settle();
  return task;
}
async function say(text, task) {
  const reply = await company.command(text, task);
  await company.settle();
  return reply;
}
async function rollBack(scope) {
  await company.command(`rollback ${scope}`);
  return say("confirm");
}
/** An action as a service's executor leaves it. */
const recordAction = (task, fields) =>
  company.sql(
    `with made as (
      insert into agent_os.actions (id, task, agent, class, request, level, state, reason, requested_at, granted_by, edited)
      values (gen_random_uuid(), $1, 'bob', $2, $3, 'auto', 'done', '', agent_os.now(), 'plane', false) returning id)
    insert into agent_os.events (version, at, type, actor, cause, task, before, after, data)
    select 1, agent_os.now(), 'action.done', 'agent:bob', 'test', $1, '{}', '{}', jsonb_build_object('action', id) from made`,
    [
      Number(task.id.slice(2)),
      fields.class,
      { payload: {}, target: "", preview: "", reasoning: "", outward: true, ...fields },
    ],
  );

// Each test has the last hour to itself.
beforeEach(async () => {
  await advanceClock(company.owner, 2 * 3_600_000);
  await company.sql("update agent_os.company set ticked_at = agent_os.now(), swept_at = agent_os.now()");
});

describe("from Slack", () => {
  test("a preview, Confirm and Undo take a night's work away and bring it back, with no model", async () => {
    const task = await run(
      { title: "Price the widget" },
      use("remember", { fact: "Widgets cost nine zlotys", source: "A guess", shared: true }),
      use("propose", { title: "Sell gadgets", body: "They are popular" }),
      finish("The price is nine zlotys"),
    );
    const [proposal] = (await company.api("/tasks?limit=1")).tasks;
    const calls = company.model.requests.length;
    const press = async (label) => {
      await company.slack.press({ channel: "ops", ts: lastInOps().ts, label });
      await company.settle();
    };
    await company.slack.say({ channel: "ops", text: "@router rollback last 1h" });
    await company.settle();
    expect(shown(lastInOps())).toContain(
      `1. **${proposal.id}** Sell gadgets: proposed → cancelled · retract 1 message\n` +
        `2. **${task.id}** Price the widget: done → held · retract 1 message, 1 memory`,
    );
    expect(await statusOf(task)).toBe("done");

    await press("Confirm");
    expect([await statusOf(task), await statusOf(proposal)]).toEqual(["blocked", "cancelled"]);
    expect(await found("zlotys")).toBe("[]");
    expect(thread(task)).toMatch(/Rolled back\..*\nThe price is nine zlotys/);

    await press("Undo");
    expect([await statusOf(task), await statusOf(proposal)]).toEqual(["done", "proposed"]);
    expect(await found("zlotys")).toMatch(/Widgets cost nine zlotys/);
    expect(await found("zlotys")).toMatch(/The price is nine zlotys/);
    expect(thread(task)).not.toContain("Rolled back");
    expect(company.model.requests).toHaveLength(calls);
  });

  test("a post that has not gone out never does", async () => {
    const reply = Promise.withResolvers();
    scriptRuns(company, reply.promise);
    const task = await company.createTask({ assignee: "bob" });
    await company.sql(
      "insert into agent_os.jobs (queue, strand, priority, work, due_at) values ('posts', $1, 3, '{}', 'infinity')",
      [`thread:${task.id.slice(2)}`],
    );
    reply.resolve(finish("An unsent result"));
    await company.untilStatus(task, "done");
    await company.command(`rollback ${task.id}`);
    await company.command("confirm");
    await company.sql("delete from agent_os.jobs where work = '{}'");
    await say("retry", task);
    expect(thread(task).match(/An unsent result/g)).toHaveLength(1);
    expect(requestsFor(company, task)).toHaveLength(2);
  });
});

describe("the preview", () => {
  test("stops a run in flight and holds its task; resumed work sees nothing that was taken back", async () => {
    const turn = Promise.withResolvers();
    scriptRuns(company, use("report", { text: "Deleting the archive" }), turn.promise, finish("Afresh"));
    const task = await company.createTask({ assignee: "bob" });
    await expect.poll(() => requestsFor(company, task).length).toBe(2);
    expect(await company.command("rollback bob last 1h")).toContain("under way → held");
    turn.resolve(finish("Too late"));
    await expect.poll(async () => (await company.events(task)).at(-1).type).toBe("run.ended");
    expect(await company.sql("select from agent_os.ready_jobs where work->>'kind' = 'run'")).toEqual([]);

    expect(await say("confirm")).toContain("Rolled back:** 1 task");
    expect(await say("resume rollback")).toContain("1 task going again");
    expect(textOf(requestsFor(company, task)[2].messages)).not.toContain("Deleting the archive");
    expect(thread(task)).toContain("Afresh");
    expect(thread(task)).not.toContain("Too late");
  });

  test("its hold lapses by itself, and so does the preview", async () => {
    const task = await run({});
    await company.command(`rollback ${task.id}`);
    await company.command("retry", task);
    expect(await company.sql("select from agent_os.ready_jobs where work->>'kind' = 'run'")).toEqual([]);
    await company.advance(11 * 60_000);
    await company.untilStatus(task, "done");
    expect(await say("confirm")).toContain("lapsed");
  });

  test("lines can be left out, later changes are skipped, and what changed meanwhile is named", async () => {
    const [taken, changed, excepted] = [await run({}), await run({}), await run({})];
    const accepted = await run({}, finish("Half", { outcome: "partial" }));
    await say("done", accepted);
    expect(await say("rollback last 1h")).toContain(`${accepted.id} stays done: you changed it later`);
    expect(await say("except 7")).toContain("no line 7");
    expect(await say("except 1")).toContain(`except ${excepted.id}`);
    await company.command("retry", changed);
    expect(await say("confirm")).toMatch(new RegExp(`Changed since the preview.*\n- \\*\\*${changed.id}`));
    const statuses = await Promise.all([taken, changed, excepted, accepted].map(statusOf));
    expect(statuses).toEqual(["blocked", "done", "done", "done"]);
    expect(await say("confirm")).toContain("already done");
  });

  test("`confirm` answers the latest preview, a task's or a rollback's", async () => {
    const task = await run({});
    const deferred = await company.createTask({ status: "proposed", assignee: "kai" });
    await say("tomorrow", deferred);
    await say(`rollback ${task.id}`);
    expect(await say("ok", deferred)).toContain("until you confirm");
    expect(await say("confirm")).toContain(`Approved ${deferred.id}`);
    expect(await say("cancel rollback")).toContain("Nothing was rolled back");
    expect(await statusOf(task)).toBe("done");
  });

  test.each([
    ["rollback", "How far back?"],
    ["rollback T-9999", "There is no T-9999"],
    ["rollback zed last 2h", "rollback bob last 2h"],
    ["rollback since 3:30", "am or pm"],
    ["rollback last 1h", "nothing to roll back"],
  ])("“%s” is answered with “%s”", async (text, reply) => {
    expect(await company.command(text)).toContain(reply);
  });
});

describe("beyond the plane", () => {
  const decision = (title) => use("propose_decision", { title, rule: `${title}, always`, why: "It helps" });
  const files = () => git("ls-files", "decisions");

  test("an open request is withdrawn for good, and a pause stays", async () => {
    const task = await run({ assignee: "steph" }, decision("Tabs"));
    await company.command("pause ben");
    expect(await rollBack("everything last 1h")).toContain("1 request");
    expect(await say("undo rollback")).toContain("held until you say `retry`");
    expect(thread(task)).toContain("Withdrawn");
    expect(await company.command("resume ben")).toContain("back at work");
    expect(await files()).not.toContain("tabs");
  });

  test("an agent's commit is reverted by a new one, and goes back and forth; one made by hand stays", async () => {
    const task = await run({ assignee: "steph" }, decision("Spaces"));
    await approveCommit(company, task);
    await company.commit({ "knowledge/by-hand.md": "Mine" });
    expect(await company.command("rollback last 1h")).toContain('undo “record the decision "Spaces"”');
    await say("confirm");
    expect(await git("log", "-1", "--format=%s")).toBe('Revert "Decide: Spaces"');
    expect(await files()).not.toContain("spaces");
    await say("undo rollback");
    expect(await files()).toContain("spaces");
    await rollBack(task.id);
    expect(await files()).not.toContain("spaces");
    expect(await git("ls-files", "knowledge")).toContain("by-hand.md");
  });

  test("the orchestrator's commits go only with `everything`, and never one that restricts", async () => {
    await say("decide: we like marmalade");
    await say("decide: never email customers on weekends");
    await say("confirm");
    expect(await say("rollback last 1h")).toContain("nothing to roll back");
    await rollBack("everything");
    expect(await files()).not.toContain("marmalade");
    expect(await files()).toContain("weekends");
    expect(company.slack.messages("ops").map(shown).join("\n")).toMatch(
      /could not undo.*weekends.*loosen a rule/,
    );
  });

  test("a sent mail is named as lasting, an undo that fails is reported, and both demote", async () => {
    const task = await run({});
    await recordAction(task, { class: "email.send", title: "email Ann", undoable: false });
    await recordAction(task, { class: "door.open", title: "open the door", undoable: true });
    expect(await rollBack(task.id)).toContain(`Cannot be undone**\n- ${task.id}: email Ann`);
    expect(thread(task)).toContain("could not undo “open the door”");
    const demoted = await company.sql(
      "select data->>'class' as class from agent_os.events where type = 'trust.demoted' and data->>'agent' = 'bob' order by 1",
    );
    expect(demoted).toEqual([{ class: "door.open" }, { class: "email.send" }]);
  });

  test("a confirmation that fails at its last write has done nothing, and can be said again", async () => {
    const task = await run({}, use("remember", { fact: "Otters are green", source: "A guess" }));
    await company.command(`rollback ${task.id}`);
    await company.sql("revoke update on agent_os.event_texts from agent_os_worker");
    const { status } = await company.request("/commands", { text: "confirm" });
    await company.sql("grant update (retracted) on agent_os.event_texts to agent_os_worker");
    expect([status, await statusOf(task)]).toEqual([503, "done"]);
    expect(await say("confirm")).toContain("1 task, 1 message, 1 memory");
  });
});
