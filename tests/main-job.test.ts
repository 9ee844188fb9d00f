import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shown } from "./support/company.ts";
import { requestsFor, textOf } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";

const company = sharedCompany({ demo: true });
const results = (task) => company.thread(task).filter(({ username }) => username === "Kai");
const ops = () => company.slack.messages("ops").map(shown).join("\n");

test("Steph's proposal waits in #planning with Yes, No and Defer, and no model has been called", async () => {
  const [card] = company.slack.messages("planning");
  expect(card.username).toBe("Steph");
  expect(shown(card)).toContain("Yes | No | Defer");
  expect(await company.task("T-1")).toMatchObject({ status: "proposed", thread: { ts: card.ts } });
  expect(company.model.requests).toEqual([]);
});

test("“yes, route to Kai” approves it, and Kai's result appears in the thread", async () => {
  const task = await company.task("T-1");
  await company.reply(task, "yes, route to Kai");
  await company.untilStatus(task, "done");
  await company.settle();

  const [card, , receipt, result] = company.thread(task);
  expect(shown(receipt)).toBe("👍 Approved T-1 and routed it to Kai.");
  expect(result).toMatchObject({ username: "Kai", icon_emoji: expect.stringMatching(/^:.+:$/) });
  expect(shown(card)).toContain("Done · Kai");
  expect(shown(card)).not.toContain("Yes");
  expect(await company.task(task.id)).toMatchObject({ assignee: "kai" });
});

test("Kai's run had all four memory tiers, the stable ones marked for the cache", async () => {
  const [{ system, messages }] = requestsFor(company, { id: "T-1" });
  const soul = await readFile(join(company.dir, "agents/kai/SOUL.md"), "utf8");
  expect(system[0].text).toMatch(/<semantic_memory>[\s\S]*<decision path="decisions\/0001/);
  expect(system[1].text).toContain(soul.trim());
  expect(system.map(({ cache_control }) => cache_control.type)).toEqual(["ephemeral", "ephemeral"]);
  expect(textOf(messages)).toMatch(/<episodic_memory>[\s\S]*<working_memory>[\s\S]*meeting cost calculator/);
});

test("“make it shorter” wakes Kai again with the history", async () => {
  const task = await company.task("T-1");
  await company.reply(task, "make it shorter");
  await expect.poll(() => results(task)).toHaveLength(2);

  const [first, second] = results(task).map(({ blocks }) => blocks[0].text);
  const prompt = textOf(requestsFor(company, task)[1].messages);
  expect(prompt).toContain(first);
  expect(prompt).toContain('<input from="orchestrator">\nmake it shorter');
  expect(second.length).toBeLessThan(first.length);
  const [, ended] = (await company.events(task)).filter(({ type }) => type === "run.ended");
  expect(ended.data.cacheReadTokens).toBeGreaterThan(0);
  expect(ended.data.microdollars).toBeGreaterThan(0);
});

test("a committed decision is announced once in #ops and is in the next run; an uncommitted one is neither", async () => {
  const draft = join(company.dir, "decisions/0099-draft.md");
  await writeFile(draft, "# Only purple buttons\n");
  await company.commit({ "decisions/0042-no-pro-tier.md": "# We have no Pro tier\n\nEvery tool is free.\n" });
  await expect.poll(ops).toContain("New decision: We have no Pro tier");
  await company.tick();

  const task = await company.createTask({ assignee: "bob" });
  await company.untilStatus(task, "done");
  await company.settle();
  const prompt = textOf(requestsFor(company, task)[0].system);
  expect(prompt).toContain("Every tool is free.");
  expect(prompt + ops()).not.toContain("purple");
  expect(ops().match(/We have no Pro tier/g)).toHaveLength(1);
  expect(await readFile(draft, "utf8")).toBe("# Only purple buttons\n");
});

test("the tick finds a commit whose webhook was lost, and a broken file keeps its last good version", async () => {
  company.github.dropWebhooks(true);
  await company.commit({ "decisions/0042-no-pro-tier.md": "---\nstatus: [unclosed\n---\n# Pro is back\n" });
  await company.tick();
  await expect.poll(ops).toMatch(/could not read.*\n.*0042-no-pro-tier\.md, line \d/);

  const task = await company.createTask({ assignee: "bob" });
  await company.untilStatus(task, "done");
  expect(textOf(requestsFor(company, task)[0].system)).toContain("Every tool is free.");
});

test("deleting ORG.md is reported, and fires nobody", async () => {
  await company.commit({ "ORG.md": null });
  await company.tick();
  await expect.poll(ops).toContain("There is no ORG.md");
  expect(await company.command("who")).toContain("**Kai**");
});

test("#firehose gets every event but pings once, in batches", async () => {
  const lines = () => company.slack.messages("firehose").flatMap((message) => shown(message).split("\n"));
  const [{ count }] = await company.sql(
    "select count(*)::integer from agent_os.events where type <> 'orchestrator.pinged'",
  );
  await expect.poll(() => company.tick().then(lines), { interval: 200 }).toHaveLength(count);
  expect(company.slack.messages("firehose").length).toBeLessThan(count / 3);
  expect(lines()).toContain("- T-1 · orchestrator · task approved");
});

test("an idle company calls no model and posts nothing", async () => {
  await company.settle();
  const activity = () => [
    company.model.requests.length,
    company.slack.calls.filter(({ method }) => /^chat/.test(method)).length,
  ];
  const before = activity();
  for (let hour = 0; hour < 3; hour++) {
    await company.advance(3_600_000);
    await company.settle();
  }
  expect(activity()).toEqual(before);
});
