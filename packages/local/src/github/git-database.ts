import { Hono } from "hono";
import { branchHeads, HEADS, type WatchedBranch } from "./branches.ts";
import { CommittedObjects } from "./objects.ts";
import { OBJECT_ID } from "./plumbing.ts";
import { refusal } from "./refusal.ts";

const MAX_TREE_ENTRIES = 100_000;
/** GitHub wraps a blob's base64, which trips some decoders. */
const BASE64_LINE = /.{1,60}/g;

/** The reading half of GitHub's Git database API, for one repo. */
export function gitDatabase(dir: string, watched: WatchedBranch): Hono {
  const objects = new CommittedObjects(dir);
  const headOf = async (branch: string): Promise<string | undefined> =>
    branch === watched.name ? watched.head() : (await branchHeads(dir)).get(branch);
  const missing = async (): Promise<Response> =>
    (await branchHeads(dir)).size === 0 ? refusal(409, "Git Repository is empty.") : refusal(404);

  const app = new Hono();

  // Clients send a ref's slashes either bare or percent-encoded.
  app.get("/ref/:ref{.+}", async (context) => {
    const ref = `refs/${context.req.param("ref")}`;
    const sha = ref.startsWith(HEADS) && (await headOf(ref.slice(HEADS.length)));
    return sha ? context.json({ ref, url: context.req.url, object: { sha, type: "commit" } }) : missing();
  });

  app.get("/trees/:tree{.+}", async (context) => {
    const name = context.req.param("tree");
    const sha = OBJECT_ID.test(name) ? name : await headOf(name);
    // Any value turns it on, even "false".
    const tree = sha && (await objects.tree(sha, context.req.query("recursive") !== undefined));
    if (!tree) return missing();
    return context.json({
      sha: tree.sha,
      url: context.req.url,
      tree: tree.entries.slice(0, MAX_TREE_ENTRIES),
      truncated: tree.entries.length > MAX_TREE_ENTRIES,
    });
  });

  app.get("/blobs/:sha", async (context) => {
    const sha = context.req.param("sha");
    if (!OBJECT_ID.test(sha)) return refusal(422, "The sha parameter must be a full hexadecimal object id.");
    const blob = await objects.read(sha);
    if (blob?.type !== "blob") return missing();
    const content = blob.content.toString("base64").replace(BASE64_LINE, "$&\n");
    return context.json({
      sha,
      url: context.req.url,
      size: blob.content.length,
      content,
      encoding: "base64",
    });
  });

  return app;
}
