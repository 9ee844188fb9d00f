import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git, readDeploySettings } from "@agent-os/local/folder";
import { afterAll, beforeEach, expect, test } from "vitest";
import { originOf, poolSize } from "../services/database.ts";
import { locationHint } from "../wrangler/region.ts";
import { Draft } from "./draft.ts";
import { ignoreSettings, isIgnored, refuseTrackedSettings, saveSettings } from "./file.ts";
import { faultIn } from "./questions.ts";
import { redact } from "./secrecy.ts";

const dir = await mkdtemp(join(tmpdir(), "agent-os-vars-"));
const path = join(dir, ".deploy.vars");
const POOLER =
  "postgresql://postgres.abcdef:p%40ss-word@aws-1-ap-southeast-2.pooler.supabase.com:5432/postgres";

beforeEach(() => rm(path, { force: true }));
afterAll(() => rm(dir, { recursive: true }));

test("saving keeps the user's lines in a file with a BOM, CRLF and lower case", async () => {
  await writeFile(
    path,
    "\uFEFF# mine\r\nexport github_repo = old/name\r\nGITHUB_TOKEN=\r\nGITHUB_BRANCH=trunk",
  );
  await saveSettings(dir, { GITHUB_REPO: "new/name", GITHUB_TOKEN: "a#b$&'c", AGENT_OS_TOKEN: "t" });
  expect(readDeploySettings(dir)).toEqual({
    GITHUB_REPO: "new/name",
    GITHUB_TOKEN: "a#b$&'c",
    GITHUB_BRANCH: "trunk",
    AGENT_OS_TOKEN: "t",
  });
  expect(await readFile(path, "utf8")).toContain("# mine");
});

test("a pooler's URL gives the project, the region, and the direct address for Hyperdrive", async () => {
  const draft = new Draft(dir, false);
  await draft.set({ DATABASE_URL: POOLER.replace("abcdef", "earlier") });
  await draft.set({ DATABASE_URL: POOLER });
  expect(draft.settings).toMatchObject({
    SUPABASE_URL: "https://abcdef.supabase.co",
    DATABASE_REGION: "ap-southeast-2",
  });
  expect(originOf(POOLER)).toEqual({ host: "db.abcdef.supabase.co", port: 5432, database: "postgres" });
  expect(["ap-southeast-2", "ap-south-1", "us-west-1", "ca-central-1"].map(locationHint)).toEqual([
    "oc",
    "apac",
    "wnam",
    "enam",
  ]);
});

test.each([
  ["", "require"],
  ["?sslmode=verify-full", "verify-full"],
])("a remote database's URL ending in %j is reached with sslmode=%s", async (query, mode) => {
  await saveSettings(dir, { DATABASE_URL: POOLER + query });
  expect(new URL(readDeploySettings(dir).DATABASE_URL).searchParams.get("sslmode")).toBe(mode);
});

test("the pool stays below the database's limit", () => {
  expect([6, 57, 497].map((connections) => poolSize({ connections }))).toEqual([5, 19, 20]);
  expect(() => poolSize({ connections: 5 })).toThrow("max_connections");
});

test.each([
  ["DATABASE_URL", "postgresql://postgres:[YOUR-PASSWORD]@db.a.supabase.co/postgres", "still says"],
  ["DATABASE_URL", "postgresql://postgres@db.a.supabase.co/postgres", "the password"],
  ["DATABASE_URL", POOLER.replace("5432", "6543"), "Use the session pooler"],
  ["DATABASE_URL", "postgresql://postgres:dummy@db.a.supabase.co:6543/postgres", "Use the session pooler"],
  ["SUPABASE_PUBLISHABLE_KEY", "sb_secret_abc", "is the secret key"],
  ["SLACK_BOT_TOKEN", "xoxp-abc", "starts xoxb-"],
  ["GITHUB_REPO", "https://github.com/acme/company", "acme/company"],
])("%s=%s is explained, and not repeated", (name, value, fault) => {
  expect(faultIn(name, value)).toContain(fault);
  expect(faultIn(name, value)).not.toContain(value);
});

test("every secret is hidden, the database's password in either spelling too", () => {
  const settings = {
    DATABASE_URL: POOLER,
    DEAD_MANS_SWITCH_URL: "https://ping.example/1",
    GITHUB_REPO: "a/bcd",
  };
  expect(redact(settings, "p%40ss-word p@ss-word https://ping.example/1 a/bcd")).toBe(
    "[DATABASE_PASSWORD] [DATABASE_PASSWORD] [DEAD_MANS_SWITCH_URL] a/bcd",
  );
});

test("in a repo that init did not make, the file is ignored, and refused once tracked", async () => {
  await git(dir, ["init"]);
  await saveSettings(dir, { GITHUB_TOKEN: "dummy" });
  await ignoreSettings(dir);
  expect(await isIgnored(dir)).toBe(true);
  await git(dir, ["add", "--force", ".deploy.vars"]);
  await expect(refuseTrackedSettings(dir)).rejects.toThrow("git rm --cached .deploy.vars");
});
