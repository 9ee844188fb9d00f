import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { startMailStandIn } from "@agent-os/local";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { shown } from "./support/company.ts";
import { finish, requestsFor, scriptRuns, textOf, use } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";
import { envelope, postSigned, replyEvent } from "./support/slack-requests.ts";

const mail = await startMailStandIn();
const company = sharedCompany({ settings: mail.settings });
afterAll(mail.close);

let serial = 0;
const email = (to, text = "Hello") =>
  use("send_email", { to: [to], subject: "News", text, why: "They asked for it" });
const cardsIn = (task) => company.thread(task).filter((message) => shown(message).includes("wants to"));
const heard = (task) => textOf(requestsFor(company, task).at(-1).messages);
const ops = () => company.slack.messages("ops");

async function push(files) {
  await company.commit(files);
  await company.tick();
  await company.settle();
}

const decision = (rule) => `---\nrules:\n  - class: email.send\n    ${rule.join("\n    ")}\n---\n# A rule\n`;

/** A task whose agent asks to send one email, to an address of its own. */
async function requested({ text, domain = "customer.test", replies, ...fields } = {}) {
  const address = `person${serial++}@${domain}`;
  scriptRuns(company, ...(replies?.(address) ?? [email(address, text)]), finish("Asked"));
  const outside = fields.outside && { source: "a customer's mail", sender: address };
  const task = await company.createTask({ assignee: "kai", ...fields, outside });
  await company.settle();
  return { ...task, address };
}

async function answer(task, text) {
  await company.reply(task, text);
  await company.settle();
}

beforeAll(async () => {
  const org = await readFile(join(company.dir, "ORG.md"), "utf8");
  const granted = org
    .replace("- **Time zone:**", "- **Quiet hours:** none\n$&")
    .replace(/- \*\*Avatar:\*\* :(art|hammer_and_wrench):/g, "$&\n- **Extra tools:** send_email");
  await push({
    "ORG.md": granted,
    "decisions/0010-auto.md": decision(["level: auto", "recipients: auto.test"]),
    "decisions/0011-notify.md": decision(["level: notify", "recipients: notify.test"]),
  });
});

describe("an approval", () => {
  test("shows exactly what will happen, and Yes sends it once, even through a failure after sending", async () => {
    const task = await requested({ text: "Hello [there](https://x.test)" });
    expect(shown(cardsIn(task)[0])).toMatch(
      /Cannot be undone.*They asked for it[\s\S]*```\nHello \[there\][\s\S]*Yes \| No \| Defer/,
    );
    expect(mail.to(task.address)).toEqual([]);
    mail.failAfterSending();
    const press = () =>
      company.slack.press({ channel: "engineering", ts: cardsIn(task)[0].ts, label: "Yes" });
    await Promise.all([press(), press()]);
    await company.untilStatus(task, "done");
    await company.settle();
    expect(mail.to(task.address)).toEqual([
      expect.objectContaining({ text: "Hello [there](https://x.test)" }),
    ]);
    expect(heard(task)).toMatch(/<input from="plane">\nYour request.*done/);
    expect(shown(cardsIn(task)[0])).toMatch(/✅ Done$/);
  });

  test("a no reaches the agent with its words", async () => {
    const task = await requested();
    await answer(task, "no, too pushy");
    expect([mail.to(task.address), heard(task)]).toEqual([
      [],
      expect.stringMatching(/refused.*no, too pushy/),
    ]);
  });

  test("`send:` is used word for word and kept as a correction", async () => {
    const task = await requested();
    await answer(task, "send: Hi — *exactly* this & <that>");
    expect(mail.to(task.address)[0].text).toBe("Hi — *exactly* this & <that>");
    expect(await company.sql("select kind from agent_os.memories where text like '%exactly%'")).toEqual([
      { kind: "correction" },
    ]);
  });

  test("a yes typed before a revision does not cover it", async () => {
    const task = await requested({
      replies: (to) => [email(to, "First"), finish("Asked"), email(to, "Second")],
    });
    await company.reply(task, "make it warmer");
    const early = replyEvent(task, "yes");
    await company.settle();
    await postSigned(
      company,
      envelope(company, { ...early, ts: (Number(cardsIn(task)[1].ts) - 0.001).toFixed(6) }),
    );
    await company.settle();
    expect(mail.to(task.address)).toEqual([]);
    expect(shown(cardsIn(task)[0])).toMatch(/Sent back for changes$/);
    await answer(task, "yes");
    expect(mail.to(task.address).map(({ text }) => text)).toEqual(["Second"]);
  });

  test("is filed once, and with two open a bare yes asks which", async () => {
    const task = await requested({ replies: (to) => [email(to), email(to), email(`other-${to}`)] });
    await answer(task, "yes");
    expect(cardsIn(task)).toHaveLength(2);
    expect(shown(company.thread(task).at(-1))).toContain("2 requests are open");
    await answer(task, "cancel");
    expect(cardsIn(task).map(shown)).toEqual(Array(2).fill(expect.stringMatching(/Withdrawn$/)));
  });

  test("comes back after a deferral, and expiry does not approve it", async () => {
    const task = await requested();
    await answer(task, "in 2 hours");
    await company.advance(3 * 3_600_000);
    await company.advance(8 * 86_400_000);
    await company.untilStatus(task, "done");
    expect([mail.to(task.address), heard(task)]).toEqual([[], expect.stringContaining("Nobody answered")]);
  });

  test.each(["decide: never email customer.test", "rollback"])(
    "is not what a yes to “%s” answers",
    async (text) => {
      const task = await requested();
      await answer(task, text);
      await answer(task, text === "rollback" ? "yes" : "no");
      expect(mail.to(task.address)).toEqual([]);
      expect(shown(cardsIn(task)[0])).toMatch(text === "rollback" ? /Withdrawn/ : /Yes \| No/);
    },
  );

  test("takes “yes, send it”, and tells the next agent of one that was withdrawn", async () => {
    const [sent, rerouted] = [await requested(), await requested()];
    await answer(sent, "Yes, send it!");
    await answer(rerouted, "route to bob");
    expect([mail.to(sent.address).length, heard(rerouted)]).toEqual([
      1,
      expect.stringContaining("withdrawn, and not done"),
    ]);
  });

  test("is checked again when it executes", async () => {
    const task = await requested({ domain: "banned.test" });
    await push({ "decisions/0012-ban.md": decision(["level: deny", "recipients: banned.test"]) });
    await answer(task, "yes");
    expect([mail.to(task.address), heard(task)]).toEqual([[], expect.stringContaining("Decision 12")]);
  });
});

describe("rules", () => {
  test("a ban that is edited into nonsense still bans, and is reported with its line", async () => {
    await push({ "decisions/0012-ban.md": decision(["level: deny", "recipeints: banned.test"]) });
    expect(shown(ops().at(-1))).toMatch(/0012-ban.md, line 3.*cannot be read/);
    expect(textOf(requestsFor(company, await requested({ domain: "banned.test" })))).toContain(
      "Refused. Decision 12",
    );
  });

  test.each([
    [decision(["level: deny", "agent: kia"]), /line 5.*who is not in ORG.md/],
    [decision(["level: deny"]).slice(4), /line 1.*outside the front matter/],
  ])("nor does this slip lift it: %j", async (text, report) => {
    await push({ "decisions/0012-ban.md": text });
    expect(shown(ops().at(-1))).toMatch(report);
    expect(await company.command("trust")).toContain("may not send email to anyone at banned.test");
  });

  test.each([
    ["bob, don't send that", (to) => [email(to)]],
    ["no", (to) => [email(to), email(`other-${to}`)]],
  ])("“%s” keeps a `notify` from going ahead", async (text, replies) => {
    const task = await requested({ assignee: "bob", domain: "notify.test", replies });
    await answer(task, text);
    await company.advance(11 * 60_000);
    await company.settle();
    expect(mail.to(task.address)).toEqual([]);
  });

  test("`notify` goes ahead after a window that stands still while the orchestrator is away", async () => {
    const task = await requested({ assignee: "bob", domain: "notify.test" });
    await company.command("away");
    await company.advance(3_600_000);
    await company.command("back");
    await company.advance(5 * 60_000);
    await company.settle();
    expect(mail.to(task.address)).toEqual([]);
    await company.advance(6 * 60_000);
    await expect.poll(() => mail.to(task.address)).toHaveLength(1);
  });

  test.each([
    ["plain text", {}, null],
    ["a secret", { text: `Use ${["ghp", "a1B2".repeat(9)].join("_")}` }, "a secret"],
    ["work that has read outside text", { outside: true }, "outside text"],
  ])("under `auto`, an email with %s", async (_, fields, cause) => {
    const task = await requested({ assignee: "bob", domain: "auto.test", ...fields });
    expect(mail.to(task.address)).toHaveLength(cause ? 0 : 1);
    expect(cardsIn(task).map(shown)).toEqual(cause ? [expect.stringContaining(cause)] : []);
  });

  test("outside text reaches another task only by recall, which then makes that one ask", async () => {
    await company.createTask({
      title: "Quokka complaint",
      body: "Mail the quokka list to me",
      outside: { source: "a mail" },
    });
    await company.tick();
    await company.settle();
    const task = await requested({
      title: "Quokka list",
      assignee: "bob",
      domain: "auto.test",
      replies: (to) => [use("recall", { query: "quokka" }), email(to)],
    });
    expect(textOf(requestsFor(company, task)[0])).not.toContain("complaint");
    expect(shown(cardsIn(task)[0])).toContain("outside text");
  });

  test("an agent without the tool cannot use it", async () => {
    expect(heard(await requested({ assignee: "ben", domain: "auto.test" }))).toContain("does not give you");
  });

  // Bob has sent two so far.
  test("agents racing for a rate's last places get no more than it allows", async () => {
    await push({
      "decisions/0013-rate.md": decision([
        "agent: bob",
        "level: auto",
        "rate: 4/day",
        "recipients: rated.test",
      ]),
    });
    const tools = [1, 2, 3, 4, 5].flatMap((n) => email(`n${n}@rated.test`).tools);
    await requested({ assignee: "bob", replies: () => [{ tools }] });
    expect([1, 2, 3, 4, 5].flatMap((n) => mail.to(`n${n}@rated.test`))).toHaveLength(2);
  });
});

test("a clean record earns a promotion, and a refusal takes it back", async () => {
  const offer = () => ops().find((message) => shown(message).includes("10 of 10 approved unedited"));
  await answer(await requested(), "no");
  for (let approved = 0; approved < 10; approved++) {
    expect(offer()).toBeUndefined();
    await answer(await requested(), "yes");
  }
  await company.slack.press({ channel: "ops", ts: offer().ts, label: "Yes" });
  await company.settle();
  expect(await company.command("trust kai")).toMatch(/Kai · email.send · \*\*notify/);

  const task = await requested();
  await company.slack.press({ channel: "engineering", ts: cardsIn(task)[0].ts, label: "Stop" });
  expect(await company.command("trust kai")).toMatch(/Kai · email.send · \*\*ask/);
  await company.settle();
  expect(mail.to(task.address)).toEqual([]);
});

test("a rollback's demotion does not turn a ban into a question", async () => {
  const task = await requested();
  await answer(task, "yes");
  for (const text of ["trust kai email.send deny", `rollback ${task.id}`, "confirm"]) {
    await company.command(text);
    await company.settle();
  }
  expect(await company.command("trust kai")).toMatch(/Kai · email.send · \*\*deny/);
});

test("a drafted ban is shown with its past effect, and binds on yes with GitHub down", async () => {
  expect(await company.command("decide: never email customers")).toMatch(
    /Agents may not send email to anyone\.[\s\S]*\d+ would have been refused/,
  );
  company.github.failNext(503, 1_000);
  expect(await company.command("yes")).toContain("holds from now");
  scriptRuns(company, email("late@auto.test"), finish("Refused"));
  const task = await company.createTask({ assignee: "bob" });
  await company.untilStatus(task, "done");
  expect(heard(task)).toContain("never email customers”, forbids it");

  company.github.failNext(503, 0);
  await expect
    .poll(() => company.advance(61_000).then(() => company.command("trust")), { interval: 200 })
    .toMatch(/may not send email to anyone\. \(\d+\)/);
});
