import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Hono } from "hono";
import { z } from "zod";
import { HEADS } from "./branches.ts";
import { moveBranch } from "./move-branch.ts";
import { ObjectId, Person, run, succeeds, writeCommit } from "./plumbing.ts";
import { bodyOf, Refused } from "./refusal.ts";

const Entry = z
  .object({
    path: z.string().refine((path) => path.split("/").every((name) => !/^(?:\.{0,2}|\.git)$|\0/i.test(name))),
    mode: z.enum(["100644", "100755"]),
    type: z.literal("blob"),
    /** Null deletes the file. */
    sha: ObjectId.nullable().optional(),
    content: z.string().optional(),
  })
  .refine(
    ({ sha, content }) => (sha === undefined) !== (content === undefined),
    "needs either sha or content",
  );
const NewTree = z.object({ base_tree: ObjectId.optional(), tree: z.array(Entry).min(1) });
const NewCommit = z.object({
  message: z.string().min(1),
  tree: ObjectId,
  parents: z.array(ObjectId).default([]),
  author: Person.optional(),
  committer: Person.optional(),
});
const NewRef = z.object({ ref: z.string().startsWith(HEADS), sha: ObjectId });
/** The user's own history is at stake, so unlike GitHub this never forces. */
const RefUpdate = z.object({ sha: ObjectId, force: z.literal(false).optional() });

/** The writing half of GitHub's Git database API. */
export function gitWrites(dir: string): Hono {
  const app = new Hono();
  const invalid = (error: Error): never => {
    throw new Refused(422, error.message);
  };

  app.post("/trees", async (context) => {
    const sha = await writeTree(dir, await bodyOf(context, NewTree)).catch(invalid);
    return context.json({ sha }, 201);
  });

  app.post("/commits", async (context) => {
    const sha = await writeCommit(dir, await bodyOf(context, NewCommit)).catch(invalid);
    return context.json({ sha }, 201);
  });

  app.post("/refs", async (context) => {
    const { ref, sha } = await bodyOf(context, NewRef);
    // An empty old value means that the ref must not exist.
    await run(dir, ["update-ref", ref, sha, ""]).catch(invalid);
    return context.json({ ref, object: { sha, type: "commit" } }, 201);
  });

  app.patch("/refs/heads/:branch{.+}", async (context) => {
    const { sha } = await bodyOf(context, RefUpdate);
    const branch = context.req.param("branch");
    await moveBranch(dir, branch, sha);
    return context.json({ ref: HEADS + branch, object: { sha, type: "commit" } });
  });

  app.delete("/refs/heads/:branch{.+}", async (context) => {
    const isDeleted = await succeeds(run(dir, ["branch", "-D", "--", context.req.param("branch")]));
    if (!isDeleted) throw new Refused(422, "Reference does not exist");
    return context.body(null, 204);
  });

  return app;
}

/** With no `base_tree`, the tree holds only the entries given. The user's index is not involved. */
async function writeTree(dir: string, { base_tree, tree }: z.infer<typeof NewTree>): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "agent-os-tree-"));
  const env = { GIT_INDEX_FILE: join(scratch, "index") };
  try {
    await run(dir, ["read-tree", base_tree ?? "--empty"], { env });
    for (const { path, mode, sha, content = "" } of tree) {
      if (sha === null) {
        await run(dir, ["ls-files", "--error-unmatch", "--", path], { env });
        await run(dir, ["update-index", "--force-remove", "--", path], { env });
        continue;
      }
      const blob = sha ?? (await run(dir, ["hash-object", "-w", "--stdin"], { input: content }));
      await run(dir, ["update-index", "--add", "--cacheinfo", mode, blob, path], { env });
    }
    return await run(dir, ["write-tree"], { env });
  } finally {
    await rm(scratch, { recursive: true });
  }
}
