import { git } from "@agent-os/local";

/** The commits of the company repo, on any branch, whose changes, message or author hold one of the phrases. */
export async function commitsHolding(dir: string, phrases: string[]): Promise<string[]> {
  const pattern = phrases
    .map((phrase) => phrase.replace(/[\\^$*?()[\]{}|]/g, "\\$&").replace(/[\s_.,+-]+/g, "[[:space:]_.,+-]+"))
    .join("|");
  const log = ["log", "--all", "--regexp-ignore-case", "--extended-regexp", "--format=%h"];
  const found = await Promise.all(
    ["-G", "--grep=", "--author="].map((flag) => git(dir, [...log, flag + pattern])),
  );
  return [...new Set(found.join("\n").match(/\w+/g))];
}
