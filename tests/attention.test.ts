import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { startMailStandIn } from "@agent-os/local";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { shown } from "./support/company.ts";
import { finish, requestsFor, scriptRuns, textOf, use } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";

const mail = await startMailStandIn();
const company = sharedCompany({ settings: mail.settings });
afterAll(mail.close);

const HOUR = 3_600_000;
const CHANNELS = ["planning", "engineering", "ops", "dm"];
let before = new Set();

const everything = () => CHANNELS.flatMap((channel) => company.slack.messages(channel));
const posted = () => everything().filter(({ ts, bot_id }) => bot_id && !before.has(ts));
const pings = () => posted().filter(({ text }) => text.startsWith("<@U0FOUNDER> "));
const logged = async () =>
  (await company.sql("select data from agent_os.events where type = 'orchestrator.pinged' order by id")).map(
    ({ data }) => data.unprompted,
  );
const statusOf = async (task) => (await company.task(task.id)).status;
const propose = (title) => company.createTask({ title, assignee: "kai", status: "proposed" });
const email = (to, text) => use("send_email", { to: [to], subject: "News", text, why: "They asked" });

/** Moves the clock to the next time that it is this hour in Tokyo. */
async function until(hour) {
  const now = await company.now();
  const day = 24 * HOUR;
  await company.advance(day - ((now.getTime() + (9 - hour + 24) * HOUR) % day) + 1_000);
  await company.settle();
}

async function worked(fields, ...replies) {
  scriptRuns(company, ...replies);
  const task = await company.createTask({ assignee: "kai", ...fields });
  await company.settle();
  return task;
}
const asking = (question) => worked({}, use("ask_human", { question }));

/** Posts that no task is behind, as a digest is. */
async function announce(...lines) {
  await company.sql(
    `insert into agent_os.jobs (queue, priority, due_at, work)
     select 'posts', 3, agent_os.now(), jsonb_build_object('kind', 'post', 'to', '{"named": "ops"}'::jsonb,
       'post', jsonb_build_object('from', null, 'markdown', line, 'ping', 'wanted'))
     from unnest($1::text[]) line`,
    [lines],
  );
  await company.tick();
  await company.settle();
}

async function say(text, more) {
  const said = await company.slack.say({ channel: "dm", text, ...more });
  await company.settle();
  return said;
}

beforeAll(async () => {
  const org = (await readFile(join(company.dir, "ORG.md"), "utf8"))
    .replace(/- \*\*Time zone:\*\*.*/, "- **Time zone:** Asia/Tokyo\n- **Pings a day:** 2")
    .replace("- **Avatar:** :art:", "$&\n- **Extra tools:** send_email");
  const rule =
    '---\nrules:\n  - class: email.send\n    recipients: ["*@rival.test"]\n    level: deny\n---\n# No\n';
  await company.commit({
    "ORG.md": org,
    "decisions/0090-rivals.md": rule.replace("---\n", "---\nstatus: accepted\n"),
  });
  await company.tick();
  await company.settle();
});

beforeEach(async () => {
  const open = await company.sql(
    "select id from agent_os.tasks where status not in ('done', 'rejected', 'cancelled')",
  );
  for (const { id } of open) await company.command(`cancel T-${id}`);
  await company.command("inbox");
  await until(10);
  before = new Set(everything().map(({ ts }) => ts));
});

test("unprompted pings stop at the allowance, the rest is news once, and tomorrow has its own", async () => {
  const earlier = (await logged()).length;
  await announce("NO_REPLY", "One <!channel> <@U0FOUNDER>", "Two", "Three <@U0FOUNDER>");
  await asking("Which colour?");
  expect(pings().map(shown).sort()).toEqual([
    "One &lt;!channel> &lt;@U0FOUNDER>",
    "Two",
    expect.stringContaining("Which colour?"),
  ]);
  expect((await logged()).slice(earlier)).toEqual([true, true, false]);
  expect(await company.command("inbox")).toMatch(/Which colour\?[\s\S]*#ops: Three/);
  expect(await company.command("inbox")).not.toContain("Three");

  await until(8);
  await announce("Four");
  expect(pings().map(shown)).toContain("Four");
  expect(company.slack.messages("firehose").map(shown).join()).not.toContain("pinged");
  await until(11);
});

test("a post that is retried, or found after its answer was lost, counts once", async () => {
  const earlier = (await logged()).length;
  company.slack.failNext("chat.postMessage", "drop_after_acting");
  await announce("Found");
  company.slack.failNext("chat.postMessage", { error: "is_archived" });
  await announce("Parked");
  await company.command("retry");
  await company.settle();
  expect(pings().map(shown)).toEqual(["Found", "Parked"]);
  expect((await logged()).slice(earlier)).toEqual([true, true]);
});

test("an agent's proposal pings once, however often its card is redrawn", async () => {
  const earlier = (await logged()).length;
  await worked({}, use("propose", { title: "A timer", body: "It counts down." }), finish("Proposed"));
  const [{ id }] = await company.sql("select id from agent_os.tasks where title = 'A timer'");
  expect(pings().map(shown)).toContainEqual(expect.stringContaining("A timer"));
  await company.command(`T-${id} p2`);
  await company.settle();
  expect((await logged()).slice(earlier).filter(Boolean)).toHaveLength(1);
});

test("the night pings only for P1 and security flags, and the morning has one catch-up", async () => {
  await until(23);
  const question = await asking("Which font?");
  await announce("Backups ran", "Links checked");
  expect(pings()).toEqual([]);

  const urgent = await propose("Site is down");
  scriptRuns(company, use("ask_human", { question: "May I restart it?" }));
  await company.command("yes, p1", urgent);
  await company.settle();
  await worked({}, email("a@customer.test", `Use ${["ghp", "a1B2".repeat(9)].join("_")}`), finish("Asked"));
  const leak = email("spy@rival.test", "The list");
  await worked({ outside: { source: "a mail" } }, leak, leak, finish("Refused"));
  expect(pings().map(shown)).toEqual([
    expect.stringContaining("May I restart it?"),
    expect.stringContaining("a secret"),
    expect.stringContaining("🚩"),
  ]);

  await until(6);
  expect(pings()).toHaveLength(3);
  await until(7);
  await Promise.all([company.tick(), company.tick()]);
  await company.settle();
  const [catchUp, ...others] = pings().slice(3);
  expect(others).toEqual([]);
  expect(shown(catchUp)).toMatch(/\*\*2\.\*\*.*\n\n> Which font\?[\s\S]*Backups ran[\s\S]*Links checked/);

  await say("2 Georgia, in 2 sizes", { channel: "ops", thread: catchUp.ts });
  expect(textOf(requestsFor(company, question).at(-1).messages)).toContain("Georgia, in 2 sizes");
});

test("one reply answers the list as it was shown, and an edit holds what it started", async () => {
  const tasks = [];
  for (const title of ["A", "B", "C", "D"]) tasks.push(await propose(title));
  await say("inbox");
  const late = await propose("Late");
  await company.command("p1", late);
  await company.command("later", tasks[3]);
  scriptRuns(company, use("ask_human", { question: "How big?" }));
  const said = await say("1 yes, 2 no, 3 to Bob, 4 yes, 5 yes");

  expect(await Promise.all([...tasks, late].map(statusOf))).toEqual([
    "waiting",
    "rejected",
    "waiting",
    "deferred",
    "proposed",
  ]);
  expect((await company.task(tasks[2].id)).assignee).toBe("bob");
  expect(shown(company.slack.messages("dm").at(-1))).toMatch(
    /4\.\*\* Not done: .* has changed[\s\S]*has no 5/,
  );
  expect(await company.command("1 yes")).toContain("has no 1");

  await company.slack.edit({ channel: "dm", ts: said.ts, text: "1 no" });
  await company.settle();
  expect(await Promise.all([tasks[0], tasks[2]].map(statusOf))).toEqual(["blocked", "blocked"]);
});

test("a number that two lists give to different things acts only in a list's thread", async () => {
  const older = await propose("Older");
  await say("inbox");
  const list = company.slack.messages("dm").at(-1);
  const newer = await propose("Newer");
  await company.command("p2", newer);
  await say("inbox", { channel: "ops" });
  await say("1 no");
  expect(shown(company.slack.messages("dm").at(-1))).toContain("two lists");
  expect(await Promise.all([older, newer].map(statusOf))).toEqual(["proposed", "proposed"]);
  await say("1 no", { thread: list.ts });
  expect(await Promise.all([older, newer].map(statusOf))).toEqual(["rejected", "proposed"]);
});

test("a catch-up that lands while a list is being answered does not take the answer", async () => {
  const read = await propose("Read");
  await until(6.75);
  await say("inbox", { channel: "ops" });
  const unread = await asking("Which shape?");
  await until(7);
  await say("1 no", { channel: "ops" });
  expect(shown(company.slack.messages("ops").at(-1))).toContain("two lists");
  expect(await Promise.all([read, unread].map(statusOf))).toEqual(["proposed", "waiting"]);
});

test("a P1 task that is raised among others still pings at night", async () => {
  await until(22.5);
  for (const title of ["Urgent", "Usual"]) {
    const task = await company.createTask({ title, status: "proposed", due: "in 1 hour" });
    if (title === "Urgent") await company.command("p1", task);
  }
  await until(0);
  expect(pings().map(shown)).toEqual([expect.stringContaining("2 tasks need attention")]);
});

test("a yes by number sends only a payload that the list showed", async () => {
  await worked({}, email("short@customer.test", "Hello <tool_call>and more"), finish("Asked"));
  await worked({}, email("long@customer.test", "Words. ".repeat(400)), finish("Asked"));
  const revised = await worked({}, email("revised@customer.test", "First draft"), finish("Asked"));
  await say("inbox");
  expect(shown(company.slack.messages("dm").at(-1))).toMatch(/tool_call>and more[\s\S]*First draft/);
  scriptRuns(company, email("revised@customer.test", "Second draft"), finish("Asked"));
  await company.reply(revised, "Make it warmer");
  await company.settle();

  await say("yes to all");
  const sent = ["short", "long", "revised"].map((name) => mail.to(`${name}@customer.test`).length);
  expect(sent).toEqual([1, 0, 0]);
  expect(shown(company.slack.messages("dm").at(-1))).toMatch(
    /Approved[\s\S]*did not show[\s\S]*revised since/,
  );
});

test("an absence keeps a request open past its week, and ends with one catch-up", async () => {
  await worked({}, email("patient@customer.test", "Hello"), finish("Asked"));
  expect(await company.command("away for 10 days")).toMatch(/will wait[\s\S]*patient@customer.test/);
  const earlier = pings().length;
  await asking("Which size?");
  await company.advance(8 * 24 * HOUR);
  await company.settle();
  expect(pings()).toHaveLength(earlier);

  await company.advance(2 * 24 * HOUR);
  await company.tick();
  await company.settle();
  expect(posted().filter((message) => shown(message).includes("Welcome back"))).toHaveLength(1);
  expect(shown(pings().find(({ text }) => text.includes("Welcome back")))).toMatch(
    /patient@[\s\S]*Which size/,
  );
  expect(await company.command("back")).toContain("not marked as away");
  await say("1 yes", { channel: "ops" });
  expect(mail.to("patient@customer.test")).toHaveLength(1);
});

test("`back` is answered with the catch-up, and none follows", async () => {
  await company.command("away until Monday");
  await announce("Report is ready");
  expect(await company.command("I'm back")).toMatch(/Welcome back[\s\S]*Report is ready/);
  await company.advance(8 * 24 * HOUR);
  await company.settle();
  expect(pings()).toEqual([]);
});
