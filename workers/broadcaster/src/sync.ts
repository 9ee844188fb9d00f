import { isCompanyFile, MAX_FILE_BYTES, readCompany } from "@agent-os/company";
import { type MirroredFile, readHealth, readMirror, writeMirror } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";
import pMap from "p-map";
import { announceSync } from "./announce.ts";
import type { CompanyRepo, TreeEntry } from "./github.ts";

/** As many as a Worker may have open. */
const CONNECTIONS = 6;

/** Brings the mirror up to the branch's head. A file with an error keeps its last good version. */
export async function syncCompany({ database, lease }: Job, repo: CompanyRepo): Promise<void> {
  const head = await repo.head();
  if (head === (await readHealth(database.session)).head) return;

  const before = await readMirror(database.session);
  const known = new Map(before.files.map((file) => [file.path, file]));
  const entries = (await repo.files(head)).filter(({ path }) => isCompanyFile(path));
  const fetched = await pMap(entries, (entry) => fetchIfChanged(repo, entry, known.get(entry.path)), {
    concurrency: CONNECTIONS,
  });

  const oversized = entries.filter(({ size }) => size > MAX_FILE_BYTES).map(({ path }) => path);
  const asPushed = readCompany(textsOf(fetched), oversized);
  const files = new Map(fetched.map((file) => [file.path, file]));
  for (const { path } of asPushed.problems.filter(({ severity }) => severity === "error")) {
    // A deleted ORG.md is an error too, and has no blob.
    files.set(path, { path, sha: files.get(path)?.sha ?? "", text: known.get(path)?.text ?? null });
  }
  const isSound = asPushed.problems.every(({ severity }) => severity !== "error");
  const company = isSound ? asPushed : readCompany(textsOf([...files.values()]));
  const problems = asPushed.problems.filter(({ path }) => files.get(path)?.sha !== known.get(path)?.sha);

  await writeMirror(database, lease, { head, files: [...files.values()], company }, (change) =>
    announceSync(change, before, { head, decisions: company.decisions, problems }),
  );
}

async function fetchIfChanged(
  repo: CompanyRepo,
  entry: TreeEntry,
  known?: MirroredFile,
): Promise<MirroredFile> {
  const { path, sha, size } = entry;
  if (known?.sha === sha) return known;
  return { path, sha, text: size > MAX_FILE_BYTES ? null : await repo.text(sha) };
}

function textsOf(files: MirroredFile[]): Map<string, string> {
  return new Map(files.flatMap(({ path, text }) => (text === null ? [] : [[path, text]])));
}
