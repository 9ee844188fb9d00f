import { describe, expect, test } from "vitest";
import { shown } from "./support/company.ts";
import { finish, isRun, requestsFor, scriptReading, scriptRuns, textOf, use } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";
import {
  envelope,
  ORCHESTRATOR,
  postForm,
  postSigned,
  replyEvent,
  timestampAt,
} from "./support/slack-requests.ts";

const company = sharedCompany();
const propose = (fields) => company.createTask({ status: "proposed", assignee: "kai", ...fields });
const statusOf = async (task) => (await company.task(task.id)).status;
const newestTask = async () => (await company.api("/tasks?limit=1")).tasks[0];

async function lastIn(task) {
  await company.settle();
  return shown(company.thread(task).at(-1));
}

async function answerTo(channel, text) {
  await company.slack.say({ channel, text });
  await company.settle();
  return shown(company.slack.messages(channel).at(-1));
}

describe("on a proposal", () => {
  test.each([
    ["YES!! 👍", { status: "done", assignee: "kai" }, "Approved"],
    ["yep, give it to Bob, p1", { status: "done", assignee: "bob", priority: 1 }, "routed it to Bob"],
    ["no, too expensive", { status: "rejected" }, "Rejected"],
    ["tomorrow 9am", { status: "deferred" }, "09:00"],
    ["cancel", { status: "cancelled" }, "Cancelled"],
    ["route to Zed", { status: "proposed" }, "Zed"],
  ])("“%s” gives %o and a receipt", async (text, expected, receipt) => {
    const task = await propose();
    await company.reply(task, text);
    await company.settle();
    expect(await company.task(task.id)).toMatchObject(expected);
    expect(shown(company.thread(task)[2])).toContain(receipt);
  });

  test.each([
    ["Yes", "done"],
    ["No", "rejected"],
    ["Defer", "deferred"],
  ])("the %s button leaves it %s", async (label, status) => {
    const task = await propose();
    await company.slack.press({ channel: "planning", ts: task.thread.ts, label });
    await company.settle();
    expect(await statusOf(task)).toBe(status);
  });

  test("a 👍 approves on the card, and on no other message", async () => {
    const task = await propose();
    const { ts } = await company.reply(task, "p2");
    await company.slack.react({ channel: "planning", ts, name: "+1" });
    expect(await statusOf(task)).toBe("proposed");
    await company.slack.react({ channel: "planning", ts: task.thread.ts, name: "+1::skin-tone-3" });
    await company.untilStatus(task, "done");
  });

  test("a yes with nobody to take it asks who", async () => {
    const task = await propose({ assignee: null });
    await company.reply(task, "yes");
    expect(await lastIn(task)).toContain("Who should take it?");
    await company.reply(task, "route to ben");
    await company.untilStatus(task, "done");
  });

  test("time brings a deferred proposal back unapproved, and starts one that was approved", async () => {
    const [later, approved] = [await propose(), await propose()];
    await company.reply(later, "in 2 hours");
    await company.reply(approved, "yes, in 2 hours");
    await company.advance(3_600_000);
    expect([await statusOf(later), await statusOf(approved)]).toEqual(["deferred", "deferred"]);
    await company.advance(3_700_000);
    await company.untilStatus(approved, "done");
    expect(await statusOf(later)).toBe("proposed");
    expect(await lastIn(later)).toContain("is back");
  });

  test("reopening a rejected proposal does not approve it", async () => {
    const task = await propose();
    await company.reply(task, "no");
    await company.reply(task, "retry");
    expect(await statusOf(task)).toBe("proposed");
  });
});

describe("words that the grammar does not account for", () => {
  test.each(["yes but not until the price is fixed", "don't approve", "no problem"])(
    "“%s” starts nothing, even if the small model hears a yes",
    async (text) => {
      scriptReading(company, { command: "approve" });
      const task = await propose();
      await company.reply(task, text);
      expect(await lastIn(task)).toMatch(/Nothing starts until you confirm.*\nConfirm$/);
      expect(await statusOf(task)).toBe("proposed");
    },
  );

  test("are read by the small model whenever they were put off for it, and so are never dropped", async () => {
    scriptReading(company, { command: "comment" });
    const task = await propose({ assignee: null });
    await company.reply(task, "yes");
    await company.reply(task, "confirm");
    await company.settle();
    const { events } = await company.api(`/events?task=${task.id}`);
    expect(events.map(({ type }) => type)).toContain("task.input");
    expect(company.thread(task).filter((post) => shown(post).includes("Reading that"))).toHaveLength(1);
  });

  test("Confirm applies the reading, with the words in the agent's history", async () => {
    scriptReading(company, { command: "approve", agent: "bob" });
    const task = await propose();
    await company.reply(task, "I suppose Bob could have a crack at it");
    await company.settle();
    await company.slack.press({ channel: "planning", ts: company.thread(task).at(-1).ts, label: "Confirm" });
    await company.untilStatus(task, "done");
    expect(await company.task(task.id)).toMatchObject({ assignee: "bob" });
    expect(textOf(requestsFor(company, task)[0].messages)).toContain("have a crack at it");
  });

  test("Confirm is void once the orchestrator has said more", async () => {
    scriptReading(company, { command: "approve" });
    const task = await propose();
    await company.reply(task, "I suppose so then");
    await company.settle();
    const { ts } = company.thread(task).at(-1);
    await company.reply(task, "later");
    await company.slack.press({ channel: "planning", ts, label: "Confirm" });
    expect(await lastIn(task)).toContain("Nothing is waiting to be confirmed");
    expect(await statusOf(task)).toBe("deferred");
  });

  test("`confirm` through the API answers the caller's latest preview, once", async () => {
    scriptReading(company, { command: "approve" });
    const task = await propose();
    await company.command("I suppose so then", task);
    await company.settle();
    expect(await company.command("confirm")).toContain(`Approved ${task.id}`);
    expect(await company.command("confirm")).toContain("Nothing is waiting");
  });

  test("a question on an agent's proposal is answered by that agent, who cannot pass it on", async () => {
    scriptRuns(company, use("propose", { title: "A timer", body: "It counts." }), finish("Proposed."));
    await company.untilStatus(await company.createTask({ assignee: "steph" }), "done");
    await company.settle();
    const proposal = await newestTask();
    scriptRuns(
      company,
      use("hand_off", { to: "bob", note: "Build it" }),
      use("ask_human", { question: "In euros?" }),
      { text: "About a day." },
    );
    await company.reply(proposal, "how long would that take?");
    await company.settle();
    expect(company.thread(proposal).at(-1)).toMatchObject({
      username: "Steph",
      text: "<@U0FOUNDER> About a day.",
    });
    expect(await company.task(proposal.id)).toMatchObject({ status: "proposed", assignee: null });
  });

  test("with the model down, the orchestrator is told, and commands still work", async () => {
    company.model.script(() => ({ status: 529 }));
    const task = await propose();
    await company.reply(task, "hmm, let me think about the pricing");
    await expect
      .poll(() => company.advance(10_000).then(() => company.thread(task).map(shown).join()))
      .toContain("could not read");
    await company.reply(task, "no");
    expect(await statusOf(task)).toBe("rejected");
  });
});

describe("words that must not start work", () => {
  test.each([
    [["later", "ok"], "deferred"],
    [["yes tomorrow 9am", "👍"], "deferred"],
    [["Bob, no"], "rejected"],
    [["Kai, don't start this yet"], "proposed"],
    [["yes tomorrow 9am", "cancel", "Ben: we dropped this one"], "cancelled"],
    [["yes tomorrow 9am", "Ben: this is for tomorrow"], "deferred"],
    [["yes tomorrow 9am", "@bob cancel"], "cancelled"],
    [["yes tomorrow 9am", "cancel", "hold off until legal has looked"], "cancelled"],
  ])("%j leaves a proposal %s", async (replies, status) => {
    scriptReading(company, { command: "defer" });
    const task = await propose();
    const runs = () => company.model.requests.filter(isRun).length;
    const before = runs();
    for (const text of replies) await company.reply(task, text);
    await company.settle();
    expect([await statusOf(task), runs()]).toEqual([status, before]);
    await company.command("cancel", task);
  });

  test.each(["Kai, stop", "Kai: pause"])("“%s” pauses Kai, and is no task", async (text) => {
    expect(await company.command(text)).toContain("Kai is paused");
    expect(await company.command("@kai resume")).toContain("Kai is back");
  });
});

describe("outside a task's thread", () => {
  test.each([
    ["engineering", "Kai: sketch the settings page"],
    ["planning", "@kai sketch the settings page"],
    ["dm", "kai: sketch the settings page"],
  ])("in %s, “%s” starts a task that owns the message's thread", async (channel, text) => {
    const { ts } = await company.slack.say({ channel, text });
    await company.settle();
    const task = await newestTask();
    expect(task).toMatchObject({
      title: "sketch the settings page",
      assignee: "kai",
      status: "done",
      thread: { ts },
    });
    expect(company.thread(task).map(({ username }) => username)).toEqual([undefined, "Kai", "Kai"]);
  });

  test("a request to @router is routed and started; one said to nobody is only proposed", async () => {
    scriptReading(company, { command: "request", agent: "ben" });
    await answerTo("ops", "@router look over the signup copy");
    expect(await newestTask()).toMatchObject({
      title: "look over the signup copy",
      assignee: "ben",
      status: "done",
    });
    await answerTo("ops", "we might want a changelog one day");
    expect(await newestTask()).toMatchObject({ status: "proposed" });
  });

  test("status, who and help answer without a model", async () => {
    const task = await propose({ title: "Visible in status", assignee: "ben" });
    await company.command(`p1 ${task.id}`);
    const calls = company.model.requests.length;
    expect(await answerTo("ops", "Status?")).toContain("Visible in status");
    expect(await answerTo("dm", "who ben")).toMatch(/\*\*Ben\*\*[\s\S]*Visible in status/);
    expect(await answerTo("dm", "help")).toContain("In a task's thread");
    expect(await answerTo("dm", "yes")).toContain("Which task?");
    expect(company.model.requests).toHaveLength(calls);
  });

  test("a slash command is a command", async () => {
    const { team, channelId } = company.slack;
    const form = {
      team_id: team,
      channel_id: channelId("ops"),
      user_id: ORCHESTRATOR,
      trigger_id: "1.2",
      command: "/router",
    };
    expect((await postForm(company, { ...form, text: "who" })).status).toBe(200);
    await company.settle();
    expect(shown(company.slack.messages("ops").at(-1))).toContain("**Steph**");
  });

  test("a paused agent's work waits, and others' goes on", async () => {
    await answerTo("ops", "pause kai");
    const [held, other] = [
      await company.createTask({ assignee: "kai" }),
      await company.createTask({ assignee: "bob" }),
    ];
    await company.untilStatus(other, "done");
    await company.tick();
    expect(await statusOf(held)).toBe("queued");
    await company.slack.say({ channel: "ops", text: "resume kai" });
    await company.untilStatus(held, "done");
  });
});

describe("only the orchestrator commands", () => {
  test.each([
    ["another person", (task) => envelope(company, replyEvent(task, "yes", { user: "U0OTHER" }))],
    ["a bot", (task) => envelope(company, replyEvent(task, "yes", { bot_id: "B1" }))],
    [
      "another workspace",
      (task) => envelope(company, replyEvent(task, `approve ${task.id}`), { team_id: "T0OTHER" }),
    ],
  ])("%s is acknowledged and ignored", async (_, payload) => {
    const task = await propose();
    const before = await company.events(task);
    expect((await postSigned(company, payload(task))).status).toBe(200);
    await company.settle();
    expect(await company.events(task)).toEqual(before);
    expect(company.thread(task)).toHaveLength(1);
  });

  test("invited to #humans-only, the app leaves, and keeps nothing said there", async () => {
    await company.slack.invite("humans-only");
    const channel = company.slack.channelId("humans-only");
    const event = {
      type: "message",
      user: ORCHESTRATOR,
      channel,
      ts: timestampAt(),
      text: "Kai: a private matter",
    };
    await postSigned(company, envelope(company, event));
    await company.settle();
    expect(company.slack.isMember("humans-only")).toBe(false);
    expect(await company.sql("select from agent_os.messages where key like $1", [`%${channel}%`])).toEqual(
      [],
    );
    expect((await newestTask()).title).not.toContain("private");
  });
});

describe("retries that arrive out of order", () => {
  test("a yes older than the latest word does not act", async () => {
    const task = await propose();
    const yes = replyEvent(task, "yes", { ts: timestampAt(Date.now() - 60_000) });
    await company.reply(task, "later");
    await postSigned(company, envelope(company, yes));
    expect(await lastIn(task)).toContain("after your later message");
    expect(await statusOf(task)).toBe("deferred");
  });

  test("a resume older than the latest pause does not act", async () => {
    const channel = company.slack.channelId("ops");
    const resume = {
      type: "message",
      user: ORCHESTRATOR,
      channel,
      ts: timestampAt(Date.now() - 60_000),
      text: "resume",
    };
    await company.command("pause all");
    await postSigned(company, envelope(company, resume));
    expect(await company.command("status")).toContain("Everyone is paused");
    await company.command("resume all");
  });
});

describe("edits and deletions", () => {
  test.each([
    ["edited", (ts) => company.slack.edit({ channel: "planning", ts, text: "yes, route to Bob" })],
    ["deleted", (ts) => company.slack.remove({ channel: "planning", ts })],
  ])("what a command started is held when it is %s, and its run's result is dropped", async (how, amend) => {
    const reply = Promise.withResolvers();
    scriptRuns(company, reply.promise, finish("Second attempt"));
    const task = await propose();
    const { ts } = await company.reply(task, "yes");
    await expect.poll(() => requestsFor(company, task)).toHaveLength(1);
    await amend(ts);
    reply.resolve(finish("First attempt"));
    expect(await lastIn(task)).toContain(`You ${how} a message`);
    expect(await company.task(task.id)).toMatchObject({ status: "blocked", assignee: "kai" });

    await company.slack.press({ channel: "planning", ts: task.thread.ts, label: "Go on" });
    expect(await lastIn(task)).toContain("Second attempt");
  });

  test("deleted words never reach the agent", async () => {
    await company.command("pause kai");
    const task = await company.createTask({ assignee: "kai" });
    const { ts } = await company.reply(task, "use the wrong list");
    await company.reply(task, "keep it brief");
    await company.slack.remove({ channel: "engineering", ts });
    await company.reply(task, "retry");
    await company.command("resume kai");
    await company.untilStatus(task, "done");
    const prompt = textOf(requestsFor(company, task));
    expect([prompt.includes("keep it brief"), prompt.includes("wrong list")]).toEqual([true, false]);
  });

  test("a no that is edited into a yes is not run", async () => {
    const task = await propose();
    const { ts } = await company.reply(task, "no");
    await company.slack.edit({ channel: "planning", ts, text: "yes" });
    expect(await lastIn(task)).toContain("Edits are never run");
    expect(await statusOf(task)).toBe("rejected");
  });

  test("deleting a `decide:` says that the decision stands, and asks", async () => {
    const { ts } = await company.slack.say({ channel: "dm", text: "decide: we answer within a day" });
    await company.settle();
    await company.slack.remove({ channel: "dm", ts });
    await company.settle();
    expect(shown(company.slack.messages("dm").at(-1))).toContain("what it did stands. Should it?");
  });

  test("a command whose deletion arrives first never acts", async () => {
    const task = await propose();
    const yes = replyEvent(task, "yes");
    const deletion = {
      type: "message",
      subtype: "message_deleted",
      channel: yes.channel,
      previous_message: yes,
    };
    await postSigned(
      company,
      envelope(company, { ...deletion, deleted_ts: yes.ts, event_ts: timestampAt() }),
    );
    await postSigned(company, envelope(company, yes));
    expect(await statusOf(task)).toBe("proposed");
  });

  test("an unfurled link is not an edit", async () => {
    const task = await propose();
    const later = replyEvent(task, "later");
    await postSigned(company, envelope(company, later));
    const unfurl = {
      type: "message",
      subtype: "message_changed",
      channel: later.channel,
      event_ts: timestampAt(),
    };
    await postSigned(
      company,
      envelope(company, { ...unfurl, previous_message: later, message: { ...later, attachments: [{}] } }),
    );
    expect(await statusOf(task)).toBe("deferred");
  });
});
