import { Hono } from "hono";
import { z } from "zod";
import { isAncestor, OBJECT_ID, run } from "./plumbing.ts";
import { Refused } from "./refusal.ts";

const FORMAT = "--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%cn%n%ce%n%cI%n%B";
const MAX_COMPARED = 250;
const MAX_FILES = 300;

const Paging = z.object({
  per_page: z.coerce.number().int().positive().catch(30),
  page: z.coerce.number().int().positive().catch(1),
});

/** GitHub's view of history: listing, reading and comparing commits, named by their ids. */
export function commits(dir: string): Hono {
  const app = new Hono();
  const log = async (...args: string[]): Promise<ReturnType<typeof commitIn>[]> => {
    const output = await run(dir, ["log", "-z", "--no-show-signature", FORMAT, ...args, "--"]).catch(() =>
      Promise.reject(new Refused(404)),
    );
    return output.split("\0").filter(Boolean).map(commitIn);
  };

  app.get("/commits", async (context) => {
    const { per_page, page } = Paging.parse(context.req.query());
    const size = Math.min(per_page, 100);
    const from = commitId(context.req.query("sha"));
    return context.json(await log(`--max-count=${size}`, `--skip=${(page - 1) * size}`, from));
  });

  app.get("/commits/:sha", async (context) => {
    const sha = commitId(context.req.param("sha"));
    const [commit] = await log("--max-count=1", sha);
    const parent = commit?.parents[0]?.sha ?? "--root";
    const names = await run(dir, [
      "diff-tree",
      "-r",
      "-z",
      "-M",
      "--name-only",
      "--no-commit-id",
      parent,
      sha,
    ]);
    const files = names.split("\0").filter(Boolean).slice(0, MAX_FILES);
    return context.json({ ...commit, files: files.map((filename) => ({ filename })) });
  });

  app.get("/compare/:range", async (context) => {
    const [first, second] = context.req.param("range").split("...");
    const [base, head] = [commitId(first), commitId(second)];
    const newest = await log(`--max-count=${MAX_COMPARED}`, "--reverse", `${base}..${head}`);
    const total = Number(await run(dir, ["rev-list", "--count", `${base}..${head}`]));
    const [ifMore, ifNone] = (await isAncestor(dir, base, head))
      ? ["ahead", "identical"]
      : ["diverged", "behind"];
    return context.json({
      status: total > 0 ? ifMore : ifNone,
      total_commits: total,
      commits: newest,
    });
  });

  return app;
}

function commitId(sha = ""): string {
  if (!OBJECT_ID.test(sha)) throw new Refused(404);
  return sha;
}

function commitIn(record: string): { sha: string; parents: { sha: string }[]; commit: object } {
  const [sha = "", tree, parents = "", ...rest] = record.split("\n");
  const person = ([name, email, date]: string[]): object => ({ name, email, date });
  return {
    sha,
    parents: (parents.match(/\w+/g) ?? []).map((parent) => ({ sha: parent })),
    commit: {
      tree: { sha: tree },
      author: person(rest),
      committer: person(rest.slice(3)),
      message: rest.slice(6).join("\n").trimEnd(),
    },
  };
}
