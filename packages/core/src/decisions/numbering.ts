const NUMBERED =
  /^(?:(?:\p{L}+[-_ ]){1,3}(?=0)|(?:\p{L}+[-_ ])?(?:adr|decision|rfc)[-_ ]?)?(?!(?:19|20)\d\d-\d\d-\d\d)(\d{1,5})(?!\d)/iu;

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The 4 of `0004-x.md` or `adr-004-x.md`. A record named by its date, as log4brains does, has none. */
export function decisionNumber(path: string): number | null {
  const digits = NUMBERED.exec(fileNameOf(path))?.[1];
  return digits === undefined ? null : Number(digits);
}

/** What the orchestrator types to name a record. */
export function decisionReference(path: string): string {
  return String(decisionNumber(path) ?? fileNameOf(path));
}

export function isReferredToAs(path: string, reference: string): boolean {
  if (/^\d+$/.test(reference)) return decisionNumber(path) === Number(reference);
  return [path, fileNameOf(path)].some((name) => name.toLowerCase() === reference.toLowerCase());
}

/** `paths` are all the files of the repo, so that a broken record keeps its number too. */
export function nextDecisionPath(paths: Iterable<string>, title: string): string {
  let highest = 0;
  for (const path of paths) {
    if (/^decisions\/.*\.(?:md|markdown)$/i.test(path))
      highest = Math.max(highest, decisionNumber(path) ?? 0);
  }
  const words = title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/['’\p{M}]/gu, "");
  // Only ASCII names are spelt alike on every file system.
  const slug = (words.match(/[a-z\d]+/g) ?? []).slice(0, 8).join("-").slice(0, 60).replace(/-$/, "");
  return `decisions/${String(highest + 1).padStart(4, "0")}-${slug || "decision"}.md`;
}
