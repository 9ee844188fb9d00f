import { LIMITS, oneLine, type SchedulePlan, type Timing } from "@agent-os/core";
import { parseDocument, visit } from "yaml";
import { z } from "zod";
import { splitFrontMatter } from "./markdown/front-matter.ts";
import { entriesOf, outline, type Section } from "./markdown/outline.ts";
import { plain } from "./markdown/plain.ts";
import { type Pulse, readInterval } from "./org/pulse.ts";
import { type Findings, quoted } from "./problem.ts";

interface Item {
  text: string;
  line: number;
  /** The words for its own interval, if it names one. */
  interval: string | undefined;
}

const MOST_ITEMS = 100;
const OPENER = "(?:every|each|once an?|hourly|daily|nightly|weekly|monthly|fortnightly)";
/** Where an interval is surely meant, so that one which cannot be read is reported. */
const MARKED = [
  new RegExp(String.raw`[(\[](${OPENER}\b[^()\[\]]{0,100}|\d+ ?[mhdw])[)\]]`, "i"),
  new RegExp(String.raw`^(${OPENER}\b.{0,100}?)(?::(?!\d)| [—–-] )`, "i"),
];
/** "Thank every new customer" ends the same way, and names none. */
const UNMARKED = [
  new RegExp(String.raw`^(${OPENER}\b[^,]{0,100}),`, "i"),
  new RegExp(String.raw`\b(${OPENER}\b(?!.* ${OPENER}\b).{0,100}?)\.?$`, "i"),
];
const YAML_TASKS = /^tasks:\n(?:(?:[ \t-].*)?(?:\n|$))+/m;
const Tasks = z.object({
  tasks: z.array(z.object({ prompt: z.string(), interval: z.string().optional() })).nullable(),
});

/** One schedule for each interval in an agent's checklist, so that items which fall due together share a run. */
export function readHeartbeat(text: string, owner: string, pulse: Pulse, findings: Findings): SchedulePlan[] {
  const items = itemsIn(text, findings);
  const [excess] = items.splice(MOST_ITEMS);
  if (excess) findings.warn(excess.line, `Only the first ${MOST_ITEMS} items run. Shorten the list.`);
  const plans = new Map<string, SchedulePlan & { duty: { items: string[] } }>();
  for (const item of items) {
    const timing = timingOf(item, pulse, findings);
    if (!timing) continue;
    const key = JSON.stringify({ ...timing, words: "" });
    const duty = { type: "heartbeat" as const, items: [] };
    const plan = plans.get(key) ?? {
      owner,
      name: `Heartbeat ${timing.words}`,
      declaredIn: findings.path,
      timing,
      duty,
    };
    plan.duty.items.push(item.text);
    plans.set(key, plan);
  }
  return [...plans.values()];
}

function timingOf({ text, line, interval }: Item, pulse: Pulse, findings: Findings): Timing | null {
  if (!pulse.timing) return null;
  const skip = (cause: string): null => {
    findings.warn(line, `${cause} Until then this item does not run.`);
    return null;
  };
  if (text.length > LIMITS.scheduleCharacters)
    return skip(`This is over ${LIMITS.scheduleCharacters} characters. Shorten it.`);
  const timing = interval ? readInterval(interval) : pulse.timing;
  if (!timing)
    return skip(
      `${quoted(interval ?? "")} is not an interval. Write it like (every 4h) or (every Monday at 9).`,
    );
  if ("fault" in timing) return skip(timing.fault);
  // An item that names its time of day keeps it.
  return timing.everyMinutes && pulse.hours ? { hours: pulse.hours, ...timing } : timing;
}

function itemsIn(text: string, findings: Findings): Item[] {
  const { 0: yaml = "", index = 0 } = YAML_TASKS.exec(text) ?? {};
  const rest = text.replace(YAML_TASKS, yaml.replace(/.+/g, ""));
  const sections = outline(splitFrontMatter(rest).markdown, findings) ?? [];
  const items = [
    ...yamlItems(yaml, text.slice(0, index).split("\n").length, findings),
    ...listedItems(sections),
  ];
  const entries = sections.flatMap(entriesOf);
  if (items.length === 0 && entries[0] && entries.every(({ isProse }) => isProse))
    findings.warn(
      entries[0].line,
      "There is text but no list, so nothing runs. Start each item with a dash.",
    );
  return items;
}

/** The form that OpenClaw's files may have. */
function yamlItems(yaml: string, line: number, findings: Findings): Item[] {
  if (!yaml) return [];
  const document = parseDocument(yaml, { schema: "failsafe" });
  // An alias can throw, or multiply the file.
  visit(document, { Alias: () => visit.REMOVE });
  const read = document.errors.length === 0 ? Tasks.safeParse(document.toJS()).data : undefined;
  if (!read)
    findings.warn(line, "These tasks do not run. Give each a prompt and an interval, in valid YAML.");
  return (read?.tasks ?? []).map(({ prompt, interval }) => ({ text: oneLine(prompt), line, interval }));
}

function listedItems(sections: Section[]): Item[] {
  const items: Item[] = [];
  let above: Section[] = [];
  for (const section of sections) {
    above = [section, ...above.filter(({ depth }) => depth < section.depth)];
    const headings = above.map(({ heading }) => plain(heading));
    if (headings.some((heading) => /^(?:completed?|done|archived?)\b/i.test(heading))) continue;
    const inherited = headings.map(intervalOfHeading).find(Boolean);
    for (const { text, line, isProse } of entriesOf(section)) {
      const words = text.replace(/^\[ ?\] */, "");
      if (isProse || !words || /^\[x\]|^~~.*~~$/i.test(words)) continue;
      items.push({ text: words, line, interval: intervalIn(words.replaceAll("**", "")) ?? inherited });
    }
  }
  return items;
}

function intervalIn(words: string): string | undefined {
  const found = (patterns: RegExp[]): string[] =>
    patterns.flatMap((pattern) => pattern.exec(words)?.[1] ?? []);
  const marked = found(MARKED);
  return [...marked, ...found(UNMARKED)].find(readInterval) ?? marked[0];
}

/** "Every 4 hours", or "Daily checks". */
function intervalOfHeading(heading: string): string | undefined {
  const opening = heading.replace(/:$| (?:checks?|tasks?|items?|routines?)$/i, "");
  return readInterval(opening) ? opening : intervalIn(heading);
}
