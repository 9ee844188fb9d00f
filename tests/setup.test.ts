import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeSetup } from "@agent-os/company";
import { git } from "@agent-os/local";
import { expect, test } from "vitest";
import { shown } from "./support/company.ts";
import { requestsFor, textOf } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";

const company = sharedCompany();
const saved = async (path) => (await git(company.dir, ["show", `HEAD:${path}`])).toString();
const offers = () =>
  company.slack.messages("ops").filter((message) => shown(message).includes("Five questions"));

test("a new company asks five questions once, and its agents work from the answers", async () => {
  await company.sql("update agent_os.company set was_setup_offered = false");
  await Promise.all([company.tick(), company.tick()]);
  await company.settle();
  expect(offers()).toHaveLength(1);
  const answer = async (text) => {
    await company.slack.say({ channel: "ops", thread: offers()[0].ts, text });
    await expect.poll(() => company.slack.messages("ops").at(-1).bot_id).toBeTruthy();
    await company.settle();
    return shown(company.slack.messages("ops").at(-1));
  };

  const other = await company.slack.say({ channel: "ops", text: "status" });
  await company.slack.say({
    channel: "ops",
    thread: other.ts,
    text: "remember: we close on Sundays",
  });
  await expect.poll(() => company.sql("select from agent_os.memories")).toHaveLength(1);
  await company.settle();

  expect(await answer("Sourdough starters by post, for home bakers")).toContain("2 of 5");
  expect(await answer("status")).toContain("No open tasks");
  expect(await answer("skip")).toContain("3 of 5");
  expect(await answer("Every week, ten new subscribers")).toContain("4 of 5");
  expect(await answer("EST")).toContain("cannot tell the time zone");
  expect(await answer("São Paulo")).toContain("5 of 5");
  expect(await answer("$300 a month")).toContain("dollars for one day");
  expect(await answer("12.50")).toMatch(/Committed[\s\S]*America\/Sao\\_Paulo[\s\S]*\$12.5 a day/);

  expect(await saved("knowledge/business.md")).toBe(
    "# The business\n\nSourdough starters by post, for home bakers\n",
  );
  expect(await saved("BRAND.md")).toContain("Starter text");
  expect(await saved("ORG.md")).toContain("- **Time zone:** America/Sao_Paulo\n- **Daily budget:** $12.5\n");
  expect(await company.command("spend")).toContain("$12.50");
  expect(company.model.requests).toEqual([]);
  const task = await company.createTask({ assignee: "kai" });
  await company.untilStatus(task, "done");
  expect(textOf(requestsFor(company, task))).toMatch(/Sourdough[\s\S]*ten new subscribers/);
});

test("it can be skipped, and then takes no more words for answers", async () => {
  const head = await git(company.dir, ["rev-parse", "HEAD"]);
  expect(await company.command("setup")).toContain("1 of 5");
  expect(await company.command("skip setup")).toContain("Skipped");
  expect(await company.command("we sell hats")).not.toContain("2 of 5");
  await company.settle();
  expect(await git(company.dir, ["rev-parse", "HEAD"])).toEqual(head);
});

test("a second time, it keeps what the orchestrator has written and how they saved it", async () => {
  const org = `\uFEFF${(await readFile(join(company.dir, "ORG.md"), "utf8")).replaceAll("\n", "\r\n")}`;
  await company.commit({ "ORG.md": org });
  for (const words of ["setup", "Flour too", "skip", "skip", "europe/lisbon", "skip"])
    await company.command(words);
  await company.settle();
  expect(await saved("knowledge/business.md")).toMatch(/home bakers[\s\S]*Flour too/);
  expect(await saved("ORG.md")).toBe(org.replace("America/Sao_Paulo", "Europe/Lisbon"));
});

test("a setting that was left blank is filled in", async () => {
  const [{ content }] = await writeSetup({ timeZone: "UTC" }, async () => "# Acme\n\n- **Time zone:**\n");
  expect(content).toBe("# Acme\n\n- **Time zone:** UTC\n");
});
