import type { DecisionStatus } from "@agent-os/core";
import type { Field } from "../markdown/field.ts";
import { plain } from "../markdown/plain.ts";
import { type Findings, quoted } from "../problem.ts";

/** English, German, French, Spanish and Portuguese, without accents. */
const WORDS: Record<DecisionStatus, string> = {
  accepted:
    "accepted|approved|adopted|agreed|decided|active|final|implemented|akzeptiert|angenommen|acceptee?|aceptad[oa]|aceit[oa]",
  proposed:
    "proposed|proposal|draft|pending|on hold|deferred|postponed|(?:in|under) (?:review|discussion)|vorgeschlagen|entwurf|proposee?|brouillon|propuest[oa]|propost[oa]",
  rejected: "rejected|declined|withdrawn|abandoned|abgelehnt|rejetee?|refusee?|rechazad[oa]|rejeitad[oa]",
  deprecated: "deprecated|obsolete|retired|revoked|reverted|veraltet|depreciee?|obsolet[oa]",
  superseded: "super[sc]eded|replaced|ersetzt|abgelost|remplacee?|reemplazad[oa]|substituid[oa]",
};
const PATTERNS = Object.entries(WORDS).map(([status, words]) => ({
  status: status as DecisionStatus,
  opens: new RegExp(`^(?:${words})\\b`),
  appears: new RegExp(`\\b(?:${words})\\b`),
}));
/** What follows names another record, whose title may hold any word. */
const REFERENCE = /\b(?:super[sc]edes|replaces|amends|in favou?r of|see|(?<=super[sc]eded |replaced )by)\b.*/;
const RESERVATION =
  /\?|\b(?:if|unless|until|partly|partially|in part|no longer|subject to)\b|^\w+\W+(?:no|false)$/;
const ADVICE =
  "so this decision binds nobody. Write one of accepted, proposed, rejected, deprecated or superseded.";

/** The status that a phrase opens with, provided that the rest does not contradict it. */
export function statusIn(markdown: string): DecisionStatus | null {
  const phrase = wordsOf(markdown).replace(REFERENCE, "");
  const [found, ...others] = PATTERNS.filter(({ appears }) => appears.test(phrase));
  if (!found?.opens.test(phrase) || others.length > 0) return null;
  return found.status === "accepted" && RESERVATION.test(phrase) ? null : found.status;
}

/** Whether a line sets out to give a status, however unclearly. */
export function opensWithStatus(markdown: string): boolean {
  const phrase = wordsOf(markdown).replace(/^(?:partly|partially|now|not) /, "");
  return PATTERNS.some(({ opens }) => opens.test(phrase));
}

/** No status counts as accepted. An unclear one is reported and loads as proposed, which binds nobody. */
export function settleStatus(statements: Field[], findings: Findings): DecisionStatus {
  let settled: { status: DecisionStatus; line: number } | undefined;
  for (const { value, line } of statements) {
    const status = statusIn(value);
    if (!status) {
      const words = plain(value);
      findings.warn(line, `The status ${words ? `${quoted(words)} is unclear` : "is empty"}, ${ADVICE}`);
      return "proposed";
    }
    // Records are often left saying "accepted" above the line that names their successor.
    const isSuccession = [status, settled?.status].sort().join() === "accepted,superseded";
    if (settled && settled.status !== status && !isSuccession) {
      findings.warn(
        line,
        `The status is ${status} here but ${settled.status} on line ${settled.line}, ${ADVICE}`,
      );
      return "proposed";
    }
    if (settled?.status !== "superseded") settled = { status, line };
  }
  return settled?.status ?? "accepted";
}

/** Lower case, with no accents and no leading emoji, tick or date. */
function wordsOf(markdown: string): string {
  return plain(markdown)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/^(?:\[x\]|:\w+:)?\P{L}*/u, "");
}
