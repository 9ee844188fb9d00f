import { Hono } from "hono";
import { listen } from "../listen.ts";
import { watchBranch } from "./branches.ts";
import { gitDatabase } from "./git-database.ts";
import { refusal } from "./refusal.ts";
import { deliverPush } from "./webhook.ts";

export interface GitHubStandInOptions {
  dir: string;
  token: string;
  /** As "owner/name". */
  repo: string;
  webhookSecret: string;
  /** Asked at each push. With no address, that push's webhook is lost. */
  webhookUrl: () => string | undefined;
}

export interface GitHubCall {
  method: string;
  path: string;
  status: number;
}

export interface GitHubStandIn {
  url: string;
  /** The branch that was checked out at the start. A commit on it counts as a push. */
  branch: string;
  /** The latest calls, oldest first. */
  calls: GitHubCall[];
  failNext(status: number, times?: number): void;
  dropWebhooks(isDropping: boolean): void;
  close(): Promise<void>;
}

const CALLS_KEPT = 1_000;

/** Serves a local git repo as GitHub serves a private one. It never reads or writes the working tree or index. */
export async function startGitHubStandIn(options: GitHubStandInOptions): Promise<GitHubStandIn> {
  const { dir, token, repo, webhookSecret: secret, webhookUrl } = options;
  const calls: GitHubCall[] = [];
  const closing = new AbortController();
  let failure = { status: 500, times: 0 };
  let dropsWebhooks = false;

  const branch = await watchBranch(dir, (push) => {
    const url = dropsWebhooks ? undefined : webhookUrl();
    if (url) void deliverPush({ ...push, url, secret, repo, branch: branch.name, signal: closing.signal });
  });

  const app = new Hono();
  app.use(async (context, next) => {
    await next();
    calls.push({ method: context.req.method, path: context.req.path, status: context.res.status });
    if (calls.length > CALLS_KEPT) calls.shift();
  });
  app.use(async ({ req }, next) => {
    if (failure.times-- > 0) return refusal(failure.status);
    if (!req.header("user-agent"))
      return refusal(403, "Please make sure your request has a User-Agent header.");
    const authorization = req.header("authorization");
    // GitHub does not admit to a stranger that a private repo exists.
    if (!authorization) return refusal(404);
    const given = /^(?:token|bearer) +(.+)$/i.exec(authorization)?.[1];
    return given === token ? next() : refusal(401, "Bad credentials");
  });
  app.use("/repos/:owner/:name/*", async ({ req }, next) => {
    const named = `${req.param("owner")}/${req.param("name")}`;
    return named.toLowerCase() === repo.toLowerCase() ? next() : refusal(404);
  });
  app.route("/repos/:owner/:name/git", gitDatabase(dir, branch));
  app.notFound(() => refusal(404));
  app.onError((error) => refusal(500, error.message));

  const { url, close } = await listen(app);
  return {
    url,
    branch: branch.name,
    calls,
    failNext(status, times = 1) {
      failure = { status, times };
    },
    dropWebhooks(isDropping) {
      dropsWebhooks = isDropping;
    },
    async close() {
      closing.abort();
      await Promise.all([branch.close(), close()]);
    },
  };
}
