import { Hopeless } from "@agent-os/core";
import { structuredPatch } from "diff";

const MAX_CHANGED_LINES = 1_000;

/** Every changed line, as a Markdown code block that nothing in the file can close. */
export function showDiff(before: string, after: string): string {
  const options = { context: 1, stripTrailingCr: true, maxEditLength: MAX_CHANGED_LINES };
  const patch = structuredPatch("", "", before, after, "", "", options);
  if (!patch) throw new Hopeless(`It changes over ${MAX_CHANGED_LINES} lines. Propose it in smaller steps.`);
  if (patch.hunks.length === 0) throw new Hopeless("The file already says exactly that.");
  const text = patch.hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]).join("\n");
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}diff\n${text}\n${fence}`;
}
