import { type Rule, readRule } from "@agent-os/core";
import { isMap, isNode, isSeq, LineCounter, parseDocument } from "yaml";
import type { Findings } from "../problem.ts";

/**
 * The `rules:` of valid front matter. One that cannot be read is an error, so that the file's last good
 * version stays in force and a slip never loosens anything.
 */
export function readRules(yaml: string, markdown: string, findings: Findings): Rule[] {
  // After a heading or a fence it is prose or an example. Before any, the front matter has lost a line.
  const lines = markdown.split("\n");
  const first = lines.findIndex((line) => /^(?:#|```|~~~|\s*rules?\s*:)/i.test(line));
  if (/^\s*rules?\s*:/i.test(lines[first] ?? "")) {
    findings.error(
      first + 1,
      "These rules are outside the front matter. Put a line of --- above and below it.",
    );
  }
  if (!/rules?\W*:/i.test(yaml)) return [];
  const lineCounter = new LineCounter();
  const document = parseDocument(yaml, { schema: "failsafe", lineCounter });
  const lists = isMap(document.contents)
    ? document.contents.items.filter(({ key }) => /^rules?$/i.test(String(key)))
    : [];
  return lists
    .flatMap(({ key, value }) => (isSeq(value) ? value.items : [value ?? key]))
    .flatMap((node) => {
      const rule = readRule(isNode(node) ? node.toJSON() : null);
      if (!("fault" in rule)) return [rule];
      const { line } = lineCounter.linePos((isNode(node) && node.range?.[0]) || 0);
      findings.error(
        line,
        `This rule cannot be read (${rule.fault}). Correct it; docs/trust.md lists the fields.`,
      );
      return [];
    });
}
