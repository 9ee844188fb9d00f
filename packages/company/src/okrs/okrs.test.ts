import { expect, it } from "vitest";
import { readCompany } from "../index.ts";

const ORG =
  "# Co\n\n## Structure\n\n### Zoë — Product\n- **Model:** sonnet\n\n### Bob — Builder\n- **Model:** sonnet\n";
const read = (text, path = "okrs.json") =>
  readCompany(
    new Map([
      ["ORG.md", ORG],
      [path, text],
    ]),
  );
const CLEAN = `{"okrs": [
  {"objective": "Grow", "owner": "zoe", "keyResults": [
    {"id": "users", "title": "Users", "current": 3, "target": 12, "status": "at-risk"},
    {"title": "Load time", "owner": "me", "start": 900, "target": 200, "unit": "ms"}
  ]}
]}`;

it("reads key results, and gives each agent the ids of its own", () => {
  const { okrs, agents, problems } = read(CLEAN);
  expect(problems).toEqual([]);
  expect(okrs).toMatchObject([
    { id: "users", objective: "Grow", owner: "zoe", start: 0, current: 3, target: 12, status: "at-risk" },
    { id: "load-time", owner: null, start: 900, current: 900, target: 200, unit: "ms", status: "on-track" },
  ]);
  expect(agents.map((agent) => agent.okrs)).toEqual([["users"], undefined]);
});

it.each([
  ["a byte order mark and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}\r\n\r\n`],
  [
    "other case",
    CLEAN.replace(/"\w+":/g, (key) => key.toUpperCase())
      .replace("at-risk", "At Risk")
      .replace("zoe", "ZOË"),
  ],
  ["snake case", CLEAN.replace("keyResults", "key_results").replace("at-risk", "at_risk")],
  ["comments and trailing commas", `// Q1\n${CLEAN.replace('"ms"}', '"ms",},')}`],
  ["numbers in quotes", CLEAN.replace("12", '"12"')],
  ["a bare list", CLEAN.slice('{"okrs":'.length, -1)],
])("reads the same with %s", (_, text) => {
  expect(read(text)).toEqual(read(CLEAN));
});

it("reads the file whatever the case of its name, and an empty one as no OKRs", () => {
  expect(read(CLEAN, "OKRs.json").okrs).toHaveLength(2);
  expect(read("\n")).toMatchObject({ okrs: [], problems: [] });
});

it.each([
  [CLEAN.replace('"Users",', '"Users"'), 3, "not JSON"],
  [CLEAN.replace('"Load time"', "“Load time”"), 4, "curly quote"],
  [CLEAN.slice(0, -1), 6, "not JSON"],
  [CLEAN.replace("at-risk", "fine"), 3, '"fine" is not a status'],
  [CLEAN.replace("200", '"1,500"'), 4, "plain number"],
  [CLEAN.replace("200", "1e999"), 4, "plain number"],
  [CLEAN.replace(', "target": 200', ""), 4, "no target"],
  [CLEAN.replace("Load time", "Users"), 4, "used twice"],
  [CLEAN.replace('"current": 3', '"current": 3, "Current": 4'), 3, "given twice"],
  ["[\n7]", 2, "Expected an OKR"],
  ["[".repeat(100_000), 1, "not JSON"],
  [JSON.stringify(Array.from({ length: 51 }, (_, id) => ({ id, title: "A", target: 1 }))), 1, "limit of 50"],
])("names the line and the cause of error %#", (text, line, cause) => {
  const { okrs, problems } = read(text);
  expect(problems).toEqual([
    { path: "okrs.json", line, severity: "error", message: expect.stringContaining(cause) },
  ]);
  expect(okrs).toEqual([]);
});

it("warns of an unknown owner or field, and loads the rest", () => {
  const { okrs, problems } = read(CLEAN.replace('"me"', '"Kia"').replace("current", "curent"));
  expect(problems).toMatchObject([
    { line: 3, severity: "warning", message: expect.stringContaining('"curent"') },
    { line: 4, severity: "warning", message: expect.stringContaining('"Kia" is not in ORG.md') },
  ]);
  expect(okrs).toHaveLength(2);
});

it("asks which way is better when a figure is past its target and there is no start", () => {
  expect(read(CLEAN.replace("start", "current")).problems).toMatchObject([
    { line: 4, severity: "warning", message: expect.stringContaining('add "start": 900') },
  ]);
  expect(read(CLEAN.replace('"start"', '"start": 0, "current"')).problems).toEqual([]);
});
