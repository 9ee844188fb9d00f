import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Octokit } from "@octokit/core";
import { verify } from "@octokit/webhooks-methods";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { git } from "../git.ts";
import { listen } from "../listen.ts";
import { startGitHubStandIn } from "./index.ts";

const SETTINGS = { token: "dummy-token", repo: "acme/company", webhookSecret: "dummy-secret" };
const CONFIG = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((pair) => [
  "-c",
  pair,
]);
const start = (dir, webhookUrl = () => undefined) => startGitHubStandIn({ ...SETTINGS, dir, webhookUrl });
const statusOf = (call) => call.then(expect.unreachable, ({ status }) => status);

async function makeRepo(branch = "main") {
  const dir = await mkdtemp(join(tmpdir(), "github-stand-in-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  const run = async (...args) => (await git(dir, [...CONFIG, ...args])).toString().trim();
  await run("init", "--initial-branch", branch);
  async function commit(files = {}) {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(dir, path)), { recursive: true });
      await writeFile(join(dir, path), content);
    }
    await run("add", "--all");
    await run("commit", "--allow-empty", "--message", crypto.randomUUID());
    return run("rev-parse", "HEAD");
  }
  return { dir, run, commit };
}

async function serve(branch = "main", webhookStatus = 202) {
  const repo = await makeRepo(branch);
  const deliveries = [];
  const receiver = await listen(
    new Hono().post("/", async ({ req }) => {
      const body = await req.text();
      deliveries.push({ headers: req.header(), body, ...JSON.parse(body) });
      return new Response(null, { status: webhookStatus });
    }),
  );
  const github = await start(repo.dir, () => receiver.url);
  onTestFinished(() => Promise.all([github.close(), receiver.close()]));
  const octokit = new Octokit({ auth: SETTINGS.token, baseUrl: github.url });
  const get = async (path, parameters) =>
    (await octokit.request(`GET /repos/acme/company/git/${path}`, parameters)).data;
  const head = async () => (await get("ref/{+ref}", { ref: `heads/${branch}` })).object.sha;
  const bytes = async (sha) => Buffer.from((await get(`blobs/${sha}`)).content, "base64");
  const send = async (route, body) =>
    (await octokit.request(route.replace(" ", " /repos/acme/company/"), body)).data;
  /** A commit that no branch has yet. */
  async function draft(parent, path, content, isOnBase = true) {
    const base = isOnBase ? { base_tree: await repo.run("rev-parse", `${parent}^{tree}`) } : {};
    const tree = await send("POST git/trees", {
      ...base,
      tree: [{ path, content, mode: "100644", type: "blob" }],
    });
    return (await send("POST git/commits", { message: "Draft", tree: tree.sha, parents: [parent] })).sha;
  }
  return { ...repo, github, deliveries, get, head, bytes, send, draft };
}

describe("reading", () => {
  test("a ref is never stale, whether loose or packed, and its name may hold slashes", async () => {
    const { github, commit, run, head, get } = await serve("team/café");
    expect(github.branch).toBe("team/café");
    const first = await commit();
    expect(await head()).toBe(first);
    const second = await commit();
    await run("pack-refs", "--all");
    expect(await head()).toBe(second);
    await run("branch", "team/old", first);
    expect(await get("ref/{ref}", { ref: "heads/team/old" })).toMatchObject({
      ref: "refs/heads/team/old",
      object: { sha: first, type: "commit" },
    });
  });

  test("a tree has modes, sizes and unquoted paths, and a blob its exact bytes", async () => {
    const { dir, commit, get, bytes } = await serve();
    const binary = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    await symlink("empty", join(dir, "link"));
    await writeFile(join(dir, "run.sh"), "true", { mode: 0o755 });
    const sha = await commit({ 'décisions/日本 "1".md': binary, empty: "" });

    const { tree, truncated } = await get(`trees/${sha}`, { recursive: "1" });
    expect(truncated).toBe(false);
    expect(tree.map(({ path, mode, type, size }) => [path, mode, type, size])).toEqual([
      ["décisions", "040000", "tree", undefined],
      ['décisions/日本 "1".md', "100644", "blob", 256],
      ["empty", "100644", "blob", 0],
      ["link", "120000", "blob", 5],
      ["run.sh", "100755", "blob", 4],
    ]);
    expect([await bytes(tree[1].sha), await bytes(tree[2].sha)]).toEqual([binary, Buffer.alloc(0)]);
    expect((await get("trees/main")).tree).toEqual(tree.toSpliced(1, 1));
  });

  test("500 blobs asked for at once each get their own content", async () => {
    const { commit, get, bytes } = await serve();
    const names = Array.from({ length: 500 }, (_, number) => `${number}.md`);
    const { tree } = await get(
      `trees/${await commit(Object.fromEntries(names.map((name) => [name, name])))}`,
    );
    const contents = await Promise.all(tree.map(({ sha }) => bytes(sha)));
    expect(contents.map(String)).toEqual(names.toSorted());
  });

  test("uncommitted work is neither served nor touched", async () => {
    const { dir, commit, run, get, head, bytes } = await serve();
    await commit({ "a.md": "Committed" });
    await writeFile(join(dir, "a.md"), "Staged");
    await run("add", "a.md");
    await writeFile(join(dir, "a.md"), "Edited");
    const staged = await run("rev-parse", ":a.md");
    const files = () => Promise.all([".git/index", "a.md"].map((path) => readFile(join(dir, path))));
    const before = await files();

    const { tree } = await get(`trees/${await head()}`);
    expect(String(await bytes(tree[0].sha))).toBe("Committed");
    expect(await statusOf(bytes(staged))).toBe(404);
    expect(await files()).toEqual(before);
  });

  test("asking for an unchanged ref runs no git", async () => {
    const { dir, commit, head } = await serve();
    const sha = await commit();
    await head();
    vi.stubEnv("PATH", dir);
    const answer = await head().finally(vi.unstubAllEnvs);
    expect(answer).toBe(sha);
  });
});

describe("writing", () => {
  const MOVE = "PATCH git/refs/heads/main";

  test("a tree without a base drops the other files, and a branch moves only forward", async () => {
    const { commit, run, send, draft } = await serve();
    const first = await commit({ "a.md": "A" });
    const [alone, both] = [await draft(first, "b.md", "B", false), await draft(first, "b.md", "B")];
    expect(await run("ls-tree", "--name-only", alone)).toBe("b.md");
    await send(MOVE, { sha: both });
    expect([await run("ls-files"), await run("status", "--porcelain")]).toEqual(["a.md\nb.md", ""]);
    expect(await statusOf(send(MOVE, { sha: alone }))).toBe(422);
    expect(await statusOf(draft(both, "../out.md", "B"))).toBe(422);
  });

  test("a staged, deleted, untracked or ignored file in the way is named and left as it is", async () => {
    const { dir, commit, run, send, draft, head } = await serve();
    const first = await commit({ "staged.md": "A", "deleted.md": "A", ".gitignore": "ignored.md" });
    await run("config", "merge.autoStash", "true");
    for (const name of ["staged", "untracked", "ignored"]) await writeFile(join(dir, `${name}.md`), "Mine");
    await run("add", "staged.md");
    await rm(join(dir, "deleted.md"));
    const before = await run("status", "--porcelain");
    for (const path of ["staged.md", "deleted.md", "untracked.md", "ignored.md"]) {
      const moving = send(MOVE, { sha: await draft(first, path, "Theirs") });
      await expect(moving).rejects.toMatchObject({ status: 423, message: expect.stringContaining(path) });
    }
    expect([await head(), await run("status", "--porcelain")]).toEqual([first, before]);
    expect(await readFile(join(dir, "ignored.md"), "utf8")).toBe("Mine");
  });

  test("with another branch checked out, the working tree stays where it is", async () => {
    const { commit, run, send, draft, head } = await serve();
    const sha = await draft(await commit({ "a.md": "A" }), "b.md", "B");
    await run("switch", "--create", "draft");
    await send(MOVE, { sha });
    expect([await head(), await run("ls-files"), await run("status", "--porcelain")]).toEqual([
      sha,
      "a.md",
      "",
    ]);
  });

  test("a pull request opens once, and merges once, at the commit named", async () => {
    const { commit, run, send, draft } = await serve();
    const first = await commit({ "a.md": "A" });
    const sha = await draft(first, "b.md", "B");
    await send("POST git/refs", { ref: "refs/heads/topic", sha });
    const open = () => send("POST pulls", { title: "B", head: "topic", base: "main" });
    const merge = (at) => send("PUT pulls/1/merge", { sha: at, merge_method: "squash", commit_title: "B" });
    await open();
    await commit({ "c.md": "C" });
    expect([await statusOf(open()), await statusOf(merge(first))]).toEqual([422, 409]);
    await merge(sha);
    expect(await run("ls-files")).toBe("a.md\nb.md\nc.md");
    expect(await statusOf(merge(sha))).toBe(405);
  });
});

describe("refusals", () => {
  test("an empty repo is a 409, and what is not there a 404", async () => {
    const { commit, get, head } = await serve();
    expect(await statusOf(head())).toBe(409);
    const sha = await commit();
    const absent = [
      "ref/heads/mai",
      "ref/heads/main~0",
      `trees/${"1".repeat(40)}`,
      "trees/--help",
      `blobs/${sha}`,
    ];
    for (const path of absent) expect(await statusOf(get(path)), path).toBe(404);
    expect(await statusOf(get("blobs/main"))).toBe(422);
  });

  test("the token, the User-Agent and the repo's name are checked", async () => {
    const { github, commit } = await serve();
    await commit();
    const ask = (auth, repo, headers = {}) =>
      new Octokit({ auth, baseUrl: github.url }).request(`GET /repos/${repo}/git/ref/heads/main`, {
        headers,
      });
    expect(await statusOf(ask("wrong", SETTINGS.repo))).toBe(401);
    expect(await statusOf(ask(undefined, SETTINGS.repo))).toBe(404);
    expect(await statusOf(ask(SETTINGS.token, SETTINGS.repo, { "user-agent": "" }))).toBe(403);
    expect(await statusOf(ask(SETTINGS.token, "acme/other"))).toBe(404);
    expect((await ask(SETTINGS.token, "ACME/Company")).status).toBe(200);
  });

  test("failNext fails that many calls, and the log shows them", async () => {
    const { github, commit, head } = await serve();
    const sha = await commit();
    github.failNext(502, 2);
    expect([await statusOf(head()), await statusOf(head()), await head()]).toEqual([502, 502, sha]);
    const call = { method: "GET", path: "/repos/acme/company/git/ref/heads/main" };
    expect(github.calls).toEqual([502, 502, 200].map((status) => ({ ...call, status })));
  });

  test("it does not start on a folder inside another repo, or on a detached head", async () => {
    const { dir, commit, run } = await makeRepo();
    await commit({ "inner/ORG.md": "" });
    await expect(start(join(dir, "inner"))).rejects.toThrow(/inside another git repo/);
    await run("switch", "--detach");
    await expect(start(dir)).rejects.toThrow(/no branch checked out/);
  });
});

describe("webhooks", () => {
  test("each commit brings one signed push, which is not sent again when it fails", async () => {
    const { commit, run, head, deliveries } = await serve("main", 500);
    const first = await commit();
    await expect.poll(() => deliveries, { timeout: 10_000 }).toHaveLength(1);
    await run("gc", "--quiet");
    await head();
    const second = await commit();
    await expect.poll(() => deliveries.at(-1).after, { timeout: 10_000 }).toBe(second);

    expect(deliveries).toMatchObject([
      { ref: "refs/heads/main", before: "0".repeat(40), after: first, created: true },
      { before: first, repository: { full_name: SETTINGS.repo }, headers: { "x-github-event": "push" } },
    ]);
    expect(new Set(deliveries.map(({ headers }) => headers["x-github-delivery"])).size).toBe(2);
    const [{ body, headers }] = deliveries;
    expect(await verify(SETTINGS.webhookSecret, body, headers["x-hub-signature-256"])).toBe(true);
  });

  test("a dropped push stays lost, and another branch sends none", async () => {
    const { github, commit, run, head, deliveries } = await serve();
    github.dropWebhooks(true);
    const lost = await commit();
    await head();
    github.dropWebhooks(false);
    await run("switch", "--create", "draft");
    await commit();
    expect(await head()).toBe(lost);
    await run("switch", "main");
    const sent = await commit();
    await expect.poll(() => deliveries, { timeout: 10_000 }).toMatchObject([{ before: lost, after: sent }]);
  });
});
