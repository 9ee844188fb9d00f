import { type Decision, describeRule, literal } from "@agent-os/core";
import type { Delta } from "@agent-os/plane";

export interface Difference {
  /** `renamed` is a move and nothing else. */
  kind: "added" | "changed" | "renamed" | "removed";
  decision: Decision;
  /** What it was, if it was changed or renamed. */
  old?: Decision | undefined;
}

/** A record that appears as another goes is the same one, moved, if it has that one's title or text. */
export function compareDecisions(before: Decision[], { changed, removed }: Delta<Decision>): Difference[] {
  const known = new Map(before.map((decision) => [decision.path, decision]));
  const gone = new Set(removed.flatMap((path) => known.get(path) ?? []));
  const byTitle = Map.groupBy(gone, ({ title }) => title);
  const byBody = Map.groupBy(gone, ({ body }) => body || null);
  const movedFrom = ({ title, body }: Decision): Decision | undefined =>
    [...(byTitle.get(title) ?? []), ...(byBody.get(body) ?? [])].find((old) => gone.delete(old));

  const differences = changed.flatMap((decision): Difference[] => {
    const old = known.get(decision.path) ?? movedFrom(decision);
    if (!old) return [{ kind: "added", decision }];
    const isSame =
      old.title === decision.title &&
      old.status === decision.status &&
      old.body === decision.body &&
      rulesOf(old) === rulesOf(decision);
    return isSame && old.path === decision.path
      ? []
      : [{ kind: isSame ? "renamed" : "changed", decision, old }];
  });
  return [...differences, ...[...gone].map((decision): Difference => ({ kind: "removed", decision }))];
}

/** In plain words, one to a line. */
export function rulesOf({ rules = [] }: Decision): string {
  return rules.map((rule) => `- ${literal(describeRule(rule, []))}`).join("\n");
}
