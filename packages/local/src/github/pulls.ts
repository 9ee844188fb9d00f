import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { branchHeads } from "./branches.ts";
import { moveBranch } from "./move-branch.ts";
import { isAncestor, ObjectId, run, writeCommit } from "./plumbing.ts";
import { bodyOf, Refused } from "./refusal.ts";

const NewPull = z.object({
  title: z.string().min(1).max(256),
  body: z.string().max(65_536).default(""),
  head: z.string(),
  base: z.string(),
});
const Merge = z.object({
  sha: ObjectId.optional(),
  merge_method: z.literal("squash"),
  commit_title: z.string(),
  commit_message: z.string().default(""),
});
const Pull = z.object({
  number: z.int(),
  title: z.string(),
  body: z.string(),
  state: z.enum(["open", "closed"]),
  merged: z.boolean(),
  merge_commit_sha: z.string().nullable(),
  head: z.object({ ref: z.string(), sha: z.string() }),
  base: z.object({ ref: z.string() }),
});
type Pull = z.infer<typeof Pull>;

export async function pullsPath(dir: string): Promise<string> {
  return resolve(dir, await run(dir, ["rev-parse", "--git-common-dir"]), "agent-os-pulls.json");
}

/** Pull requests. They are kept in the git folder, so that one can wait for its answer across a restart. */
export function pulls(dir: string): Hono {
  const app = new Hono();
  const store = (): Promise<string> => pullsPath(dir);

  async function load(): Promise<Pull[]> {
    const [path, heads] = await Promise.all([store(), branchHeads(dir)]);
    const all = existsSync(path) ? z.array(Pull).parse(JSON.parse(await readFile(path, "utf8"))) : [];
    for (const pull of all.filter(({ state }) => state === "open")) {
      pull.head.sha = heads.get(pull.head.ref) ?? pull.head.sha;
      if (!heads.has(pull.head.ref)) pull.state = "closed";
    }
    return all;
  }

  async function save(pull: Pull): Promise<Pull> {
    const [path, all] = await Promise.all([store(), load()]);
    await writeFile(`${path}.new`, JSON.stringify(all.toSpliced(pull.number - 1, 1, pull)));
    await rename(`${path}.new`, path);
    return pull;
  }

  async function named({ req }: Context): Promise<Pull> {
    const pull = (await load())[Number(req.param("number")) - 1];
    if (!pull) throw new Refused(404);
    return pull;
  }

  app.get("/", async (context) => {
    const { state = "open", head = "" } = context.req.query();
    // GitHub ignores a filter that lacks its "owner:".
    const [, branch] = head.split(":");
    const listed = (await load())
      .filter((pull) => [pull.state, "all"].includes(state) && (!branch || pull.head.ref === branch))
      .map(({ merged: _, ...pull }) => pull);
    return context.json(listed.reverse());
  });

  app.post("/", async (context) => {
    const { title, body, head, base } = await bodyOf(context, NewPull);
    const [all, heads] = await Promise.all([load(), branchHeads(dir)]);
    const [sha, baseSha] = [heads.get(head), heads.get(base)];
    if (!sha || !baseSha) throw new Refused(422, "Validation Failed");
    if (await isAncestor(dir, sha, baseSha)) throw new Refused(422, `No commits between ${base} and ${head}`);
    if (all.some((pull) => pull.state === "open" && pull.head.ref === head)) {
      throw new Refused(422, `A pull request already exists for ${head}.`);
    }
    const opened = { number: all.length + 1, state: "open", merged: false, merge_commit_sha: null } as const;
    return context.json(
      await save({ ...opened, title, body, head: { ref: head, sha }, base: { ref: base } }),
      201,
    );
  });

  app.get("/:number", async (context) => context.json(await named(context)));

  app.patch("/:number", async (context) => {
    const { state } = await bodyOf(context, Pull.pick({ state: true }));
    const pull = await named(context);
    if (pull.merged) throw new Refused(422, "The pull request has been merged.");
    return context.json(await save({ ...pull, state }));
  });

  app.put("/:number/merge", async (context) => {
    const [pull, merge] = [await named(context), await bodyOf(context, Merge)];
    const sha = await squash(dir, pull, merge);
    await save({ ...pull, state: "closed", merged: true, merge_commit_sha: sha });
    return context.json({ sha, merged: true, message: "Pull Request successfully merged" });
  });

  return app;
}

async function squash(
  dir: string,
  { state, head, base }: Pull,
  merge: z.infer<typeof Merge>,
): Promise<string> {
  const unmergeable = new Refused(405, "Pull Request is not mergeable");
  const onto = (await branchHeads(dir)).get(base.ref);
  if (state !== "open" || !onto) throw unmergeable;
  if (merge.sha && merge.sha !== head.sha) {
    throw new Refused(409, "Head branch was modified. Review and try the merge again.");
  }
  const tree = await run(dir, ["merge-tree", "--write-tree", onto, head.sha]).catch(({ message }: Error) => {
    throw /usage:|unknown rev/.test(message)
      ? new Refused(422, "Merging needs git 2.38. Upgrade git.")
      : unmergeable;
  });
  const message = `${merge.commit_title}\n\n${merge.commit_message}`;
  const sha = await writeCommit(dir, { message, tree, parents: [onto] });
  await moveBranch(dir, base.ref, sha).catch((error: Refused) => {
    throw error.status === 422
      ? new Refused(405, "Base branch was modified. Review and try the merge again.")
      : error;
  });
  return sha;
}
