import { expect, test } from "vitest";
import { approveCommit } from "./support/approve-commit.ts";
import { shown } from "./support/company.ts";
import { finish, requestsFor, scriptRuns, use } from "./support/model.ts";
import { sharedCompany } from "./support/shared-company.ts";

const company = sharedCompany();

async function say(text, task) {
  const reply = await company.command(text, task);
  await company.settle();
  return reply;
}

/** The answer to "why?" under the latest message in #ops that has these words. */
async function whyUnder(words) {
  const { ts } = company.slack.messages("ops").findLast((message) => shown(message).includes(words));
  await company.slack.say({ channel: "ops", thread: ts, text: "why?" });
  await company.settle();
  return shown(company.slack.messages("ops").findLast(({ thread_ts }) => thread_ts === ts));
}

test("a bare “why?” gives the trigger, the causes, the approvals, what the run had and the cost", async () => {
  await say("remember: the newsletter goes out on Fridays");
  scriptRuns(
    company,
    use("propose", { title: "Write the newsletter", body: "For Fridays", assignee: "bob" }),
    finish("Planned"),
    use("hand_off", { to: "steph", note: "Over to you" }),
    use("propose_decision", { title: "Short letters", rule: "Keep letters short", why: "People skim" }),
    finish("Written"),
  );
  const parent = await company.createTask({ assignee: "kai", title: "Plan the week" });
  await company.settle();
  const [task] = (await company.api("/tasks?limit=1")).tasks;
  await say("yes", task);
  await approveCommit(company, task);
  const calls = company.model.requests.length;
  await company.reply(task, "Why?");
  await company.settle();

  const answer = shown(company.thread(task).at(-1));
  expect(answer).toMatch(
    new RegExp(`Kai proposed it on .*, while working on ${parent.id}\n.*“Plan the week”`),
  );
  expect(answer).toMatch(
    /Bob ran, woken by your approval\n.*“Over to you”\n- Steph ran, woken by the hand-off/,
  );
  expect(answer).toMatch(
    /The task: You.*\n- To record the decision "Short letters": done\. You .*approved it/,
  );
  expect(answer).toMatch(/Decisions that its last run had\*\*\n- Short letters\n- No accounts/);
  expect(answer).toContain("M-1 “the newsletter goes out on Fridays”");
  expect(answer).toMatch(/Cost:\*\* \$0\.\d*[1-9]\d* · [\d,]+ tokens · 3 runs/);
  expect(answer.length).toBeLessThan(1_500);
  expect(await say(`why ${task.id}`)).toBe(answer);
  expect(company.model.requests).toHaveLength(calls);

  const runs = requestsFor(company, task).length;
  await say("why did you keep it so short?", task);
  expect(requestsFor(company, task)).toHaveLength(runs + 1);
  expect(await whyUnder("New decision: Short letters")).toMatch(/Steph asked to .*\n- You .*approved that/);
});

test("a decision's announcement says who asked for it, or who pushed it", async () => {
  await say("decide: we have no Pro tier");
  expect(await whyUnder("Pro tier")).toMatch(
    /You .*asked for the decision “we have no Pro tier”.*\n.*The plane committed/,
  );
  await company.commit({ "decisions/0099-blue.md": "# Everything is blue\n\nStatus: accepted\n\nBlue." });
  await company.tick();
  await company.settle();
  expect(await whyUnder("Everything is blue")).toMatch(/Test pushed \w{7} “Edit” by hand/);
});

test("a rollback's report says who asked for what, and the task says that it was rolled back", async () => {
  const task = await company.createTask({ assignee: "kai" });
  await company.settle();
  await company.slack.say({ channel: "ops", text: `rollback ${task.id}` });
  await company.slack.say({ channel: "ops", text: "confirm" });
  await company.settle();
  expect(await whyUnder("Rolled back")).toMatch(
    /You asked to roll back “what agents did on T-\d+”.*\n- You confirmed/,
  );
  expect(await say("why", task)).toContain("You rolled it back");
});

test("with nothing to explain, it says what to ask", async () => {
  expect(await say("why")).toContain("`why T-42`");
  expect(await say("why T-999")).toContain("There is no T-999");
  await company.slack.say({ channel: "ops", text: "status" });
  await company.settle();
  expect(await whyUnder("status")).toContain("Why what?");
});
