import { fileNameOf, Hopeless } from "@agent-os/core";
import { normalised } from "../files.ts";
import type { Field } from "../markdown/field.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { readDecision, readRecord } from "./decision.ts";
import { linkBetween } from "./write.ts";

const AFTER_LINE_END = /(?<=\n|\r(?!\n))/;
const YAML_VALUE = /^([^:]*:)[ \t]*(["']?).*?((?<!\s)\s+#.*)?$/;
const YAML_CONTINUATION = /^(?:[ \t]+\S|- )/;

/**
 * A record as superseded by the one at `successor`, or with none as deprecated. Its status is rewritten
 * wherever and however it is given, and every other byte stays.
 */
export function retireDecision(path: string, saved: string, successor: string | null): string {
  const { decision, statuses, problems } = readRecord(path, saved);
  if (!decision)
    throw new Hopeless(`${path} cannot be read at line ${problems[0]?.line}. ${problems[0]?.message}`);
  if (decision.status === "superseded" || (decision.status === "deprecated" && !successor)) {
    throw new Hopeless(`${path} is already ${decision.status}. \`decisions\` lists those in force.`);
  }
  const bom = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = saved.slice(bom.length).split(AFTER_LINE_END);
  const { yaml } = splitFrontMatter(normalised(saved));
  const yamlLines = yaml === "" ? 0 : yaml.split("\n").length;
  const inYaml = successor ? `superseded by ${fileNameOf(successor)}` : "deprecated";
  const inMarkdown = successor ? `superseded by ${linkBetween(path, successor)}` : "deprecated";

  for (const statement of statuses) {
    if (statement.line <= yamlLines) rewriteYaml(lines, statement, inYaml);
    else rewriteMarkdown(lines, statement, inMarkdown);
  }
  if (statuses.length === 0) {
    const entry = yamlLines > 0 ? `status: ${inYaml}\n` : `---\nstatus: ${inYaml}\n---\n\n`;
    lines.splice(yamlLines, 0, entry.replaceAll("\n", /\r\n?|\n/.exec(saved)?.[0] ?? "\n"));
  }

  const text = bom + lines.join("");
  const retired = readDecision(path, text).decision;
  if (retired?.status === (successor ? "superseded" : "deprecated") && retired.title === decision.title)
    return text;
  throw new Hopeless(
    `The status in ${path} is written in a way that I cannot safely change. Edit it by hand.`,
  );
}

function rewriteYaml(lines: string[], { line, value }: Field, status: string): void {
  edit(lines, line - 1, (text) => text.replace(YAML_VALUE, `$1 $2${inCaseOf(value, status)}$2$3`));
  for (let next = line; YAML_CONTINUATION.test(lines[next] ?? ""); next++) lines[next] = "";
}

function rewriteMarkdown(lines: string[], { line, value, label }: Field, status: string): void {
  if (value === "") {
    const gap = label ? " " : `${/[\r\n]*$/.exec(lines[line - 1] ?? "")?.[0] || "\n"}`.repeat(2);
    edit(lines, line - 1, (text) => text.replace(/(?<!\s)\s*(?=\|\s*$)|$/, () => gap + status));
    return;
  }
  // A value may sit on a line below its label.
  let index = line - 1;
  while (index < lines.length && !normalised(lines[index] ?? "").includes(value)) index++;
  if (index === lines.length) return;
  edit(lines, index, (text) => {
    const start = text.lastIndexOf(value);
    return text.slice(0, start) + inCaseOf(value, status) + text.slice(start + value.length);
  });
}

function edit(lines: string[], index: number, change: (text: string) => string): void {
  lines[index] = (lines[index] ?? "").replace(/^[^\r\n]*/, (text) => change(normalised(text)));
}

function inCaseOf(model: string, status: string): string {
  return /^\P{L}*\p{Lu}/u.test(model) ? status.charAt(0).toUpperCase() + status.slice(1) : status;
}
