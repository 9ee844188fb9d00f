import { Outage } from "@agent-os/core";
import { Octokit } from "@octokit/core";
import { z } from "zod";

export interface RepoSettings {
  GITHUB_TOKEN: string;
  GITHUB_API_URL?: string | undefined;
  GITHUB_REPO: string;
  GITHUB_BRANCH: string;
}

const Ref = z.object({ object: z.object({ sha: z.string() }) });
const TreeEntry = z.object({
  path: z.string(),
  mode: z.string(),
  sha: z.string(),
  size: z.number().default(0),
});
export type TreeEntry = z.infer<typeof TreeEntry>;
const Tree = z.object({ truncated: z.boolean(), tree: z.array(TreeEntry) });
const Blob = z.object({ content: z.string() });

const TIMEOUT_MS = 15_000;
const REGULAR_FILE = /^100/;

/** The company repo, through GitHub's API. */
export class CompanyRepo {
  readonly #octokit: Octokit;
  readonly #settings: RepoSettings;

  constructor(settings: RepoSettings) {
    this.#settings = settings;
    this.#octokit = new Octokit({
      auth: settings.GITHUB_TOKEN,
      baseUrl: settings.GITHUB_API_URL,
      userAgent: "agent-os",
    });
  }

  async head(): Promise<string> {
    const ref = `heads/${this.#settings.GITHUB_BRANCH}`;
    return Ref.parse(await this.#get("git/ref/{+ref}", { ref })).object.sha;
  }

  async files(commit: string): Promise<TreeEntry[]> {
    const { tree, truncated } = Tree.parse(await this.#get("git/trees/{commit}", { commit, recursive: "1" }));
    // A partial listing would read as deleted decisions.
    if (truncated)
      throw new Outage("The company repo has too many files for GitHub to list. Move the rest out of it.");
    return tree.filter(({ mode }) => REGULAR_FILE.test(mode));
  }

  async text(sha: string): Promise<string> {
    const { content } = Blob.parse(await this.#get("git/blobs/{sha}", { sha }));
    return new TextDecoder().decode(Buffer.from(content, "base64"));
  }

  async #get(path: string, parameters: Record<string, string>): Promise<unknown> {
    const { GITHUB_REPO, GITHUB_BRANCH } = this.#settings;
    const request = { signal: AbortSignal.timeout(TIMEOUT_MS) };
    try {
      return (await this.#octokit.request(`GET /repos/${GITHUB_REPO}/${path}`, { ...parameters, request }))
        .data;
    } catch (error) {
      const { status = 500 } = error as { status?: number };
      if (status === 401) throw new Outage("GitHub refused the token. Check GITHUB_TOKEN.");
      if (status === 404 || status === 409) {
        throw new Outage(
          `GitHub shows no branch ${GITHUB_BRANCH} in ${GITHUB_REPO}. Check the names and the token's access.`,
        );
      }
      throw new Outage(`GitHub is not answering (${status}), so the last synced commit still applies.`);
    }
  }
}
