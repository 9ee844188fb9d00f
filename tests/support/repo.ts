import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { git } from "@agent-os/local";
import { expect, vi } from "vitest";
import { shown } from "./company.ts";
import { AUTHOR } from "./git-author.ts";

/** Ways to look at a company's repo, and at what #ops was told about it. */
export function repoOf(company) {
  const repo = {
    git: async (...args) => (await git(company.dir, [...AUTHOR, ...args])).toString().trimEnd(),
    read: (path) => readFile(join(company.dir, path), "utf8"),
    mirrored: async (path) =>
      (await company.sql("select * from agent_os.decisions where path = $1", [path]))[0],
    /** Waits for the branch's head to be mirrored and every job done. */
    async synced() {
      const head = () => repo.git("rev-parse", "HEAD");
      await vi.waitFor(
        async () => {
          const [state] = await company.sql(
            "select head, array(select last_error from agent_os.jobs) as jobs from agent_os.company",
          );
          expect(state).toEqual({ head: await head(), jobs: [] });
        },
        { timeout: 30_000, interval: 50 },
      );
    },
    /** What is posted in #ops because of `act`. */
    async announced(act) {
      const before = company.slack.messages("ops").length;
      await act();
      await repo.synced();
      return company.slack.messages("ops").slice(before).map(shown);
    },
  };
  return repo;
}
