import { expect, test } from "vitest";
import { readCompany } from "../company.ts";

const read = (identity, kai = "") =>
  readCompany(
    new Map([["ORG.md", `# Co\n\n## Identity\n\n${identity}\n\n## Structure\n\n### Kai\n\n${kai}\n`]]),
  );

test("budgets are read however they are spelt", () => {
  const { budgets, agents, problems } = read(
    "- **Daily Budget:** $40 a day\r\n- task budget: 8 USD",
    "- **Daily budget:** $15/day and 20M tokens\n- **Max tokens:** 500,000 per run",
  );
  expect(problems).toEqual([]);
  expect(budgets).toEqual({ company: { dollars: 40 }, task: { dollars: 8 } });
  expect(agents[0]).toMatchObject({ budget: { dollars: 15, tokens: 20_000_000 }, caps: { tokens: 500_000 } });
});

test.each([
  ["- Daily budget: $300 a month", "", "error", "dollars for one day"],
  ["- Daily budget: $5\n- Daily budget: $50", "", "error", "already set"],
  ["- Monthly budget: $300", "", "warning", "no effect"],
  ["", "- Budget: $3", "warning", "no effect"],
  ["", "- Max tokens: plenty", "error", "such as 500k"],
])("%j %j is not passed over", (identity, kai, severity, words) => {
  expect(read(identity, kai).problems).toMatchObject([{ severity, message: expect.stringContaining(words) }]);
});
