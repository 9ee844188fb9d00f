import { expect, onTestFinished, test } from "vitest";
import { finish, scriptRuns, use } from "../support/model.ts";
import { reportsOf } from "../support/reports.ts";
import { sharedCompany } from "../support/shared-company.ts";
import { launchChromium } from "./chromium.ts";

const company = sharedCompany();
const { fire, pass, stopSchedules } = reportsOf(company);

async function work(assignee, title, reply = finish("Here it is")) {
  scriptRuns(company, { ...reply, usage: { input_tokens: 20_000 * title.length } }, finish("Done"));
  await company.createTask({ assignee, title });
  await company.settle();
}

test("the digest's charts fit a small phone and line up, and its items lead to their threads", async () => {
  await stopSchedules();
  await pass(1);
  await work("bob", "Build the colour picker");
  await pass(6);
  await fire("digest");
  await work("kai", "Spec the meeting cost timer, with its empty and error states");
  await work("bob", "Build the meeting cost timer");
  await work("bob", "Publish the timer", finish("No host is set up", { outcome: "failed" }));
  await work("ben", "Review the timer", use("ask_human", { question: "Which browsers?" }));
  await work("steph", "Find an idea", use("propose", { title: "Invoice maker", body: "One page" }));
  await company.command("no, too crowded", (await company.api("/tasks?limit=1")).tasks[0]);
  await pass(7);
  await fire("digest");

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
  await page.goto(company.slack.url);
  await page.getByRole("navigation").getByRole("link", { name: "ops" }).click();
  const digest = page.getByRole("article").filter({ hasText: "Approved:" });
  await digest.waitFor();
  const charts = await digest.locator("pre").evaluateAll((all) =>
    all.map((chart) => {
      const text = chart.querySelector("code").firstChild;
      const barEnds = [...text.data.matchAll(/[█▁] /g)].map(({ index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + 1);
        return Math.round(range.getBoundingClientRect().right);
      });
      return { overflow: chart.scrollWidth - chart.clientWidth, barEnds: new Set(barEnds).size };
    }),
  );
  expect(charts).toEqual(Array(2).fill({ overflow: 0, barEnds: 1 }));
  await digest.getByRole("link", { name: "T-2", exact: true }).click();
  await page.getByText("Here it is").waitFor();
});
