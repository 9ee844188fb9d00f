import { type Agent, LARGEST_OKR_FIGURE, type Okr, OkrStatus, oneLine, storable } from "@agent-os/core";
import { idFrom } from "../org/role.ts";
import { namesTheHuman } from "../org/structure.ts";
import { type Findings, quoted } from "../problem.ts";
import { type Fields, lineOf, wordOf } from "./json.ts";

const LONGEST = { title: 200, objective: 200, owner: 200, id: 60, status: 20, unit: 20 } as const;

export interface Entry {
  fields: Fields;
  line: number;
  findings: Findings;
}

/** Null after reporting why it cannot be read. */
export function readKeyResult(entry: Entry, objective: string | null, agents: readonly Agent[]): Okr | null {
  const { fields, line, findings } = entry;
  const title = textIn(entry, "title") ?? objective;
  const [start, current, target] = ["start", "current", "target"].map((name) => figureIn(entry, name));
  const id = idFrom(textIn(entry, "id") ?? title ?? "");
  if (!title) findings.error(line, 'This OKR has no title. Add one, as in "title": "Tools shipped".');
  else if (!id) findings.error(line, 'This OKR has no usable id. Add one, as in "id": "tools".');
  if (!fields.has("target")) findings.error(line, 'This OKR has no target. Add one, as in "target": 12.');
  const owner = ownerIn(entry, agents);
  const status = statusIn(entry);
  const unit = textIn(entry, "unit") ?? "";
  if (!title || !id || target === undefined) return null;
  if (start === undefined && current !== undefined && current > target && target > 0) {
    const message = `This counts as reached. If less is better, add "start": ${current}. If not, add "start": 0.`;
    findings.warn(lineOfField(entry, "current"), message);
  }
  const from = start ?? 0;
  return {
    id,
    objective: title === objective ? null : objective,
    title,
    owner,
    start: from,
    current: current ?? from,
    target,
    unit,
    status,
  };
}

export function textIn({ fields, findings }: Entry, name: keyof typeof LONGEST): string | null {
  const node = fields.get(name);
  if (!node) return null;
  const text =
    node.type === "String" || node.type === "Number" ? oneLine(storable(String(node.value))) : null;
  if (text !== null && text.length <= LONGEST[name]) return text || null;
  findings.error(lineOf(node), `"${name}" must be text of ${LONGEST[name]} characters at most.`);
  return null;
}

/** A number in quotes is read too, unless it has a comma: 1,500 has two readings. */
function figureIn({ fields, findings }: Entry, name: string): number | undefined {
  const node = fields.get(name);
  if (!node) return undefined;
  const isFigure =
    node.type === "Number" || (node.type === "String" && /^ *-?\d+(?:\.\d+)? *$/.test(node.value));
  if (isFigure && Math.abs(Number(node.value)) <= LARGEST_OKR_FIGURE) return Number(node.value);
  findings.error(
    lineOf(node),
    `"${name}" must be a plain number of up to 15 digits, such as 1500 or 2.5. Put $ or % in "unit".`,
  );
  return undefined;
}

function statusIn(entry: Entry): OkrStatus {
  const written = textIn(entry, "status");
  const status = OkrStatus.options.find((option) => wordOf(option) === wordOf(written ?? "on-track"));
  if (!status) {
    const message = `${quoted(written ?? "")} is not a status. Use on-track, at-risk or behind.`;
    entry.findings.error(lineOfField(entry, "status"), message);
  }
  return status ?? "on-track";
}

/** An agent who leaves ORG.md must not take the whole file down, so a stranger is only a warning. */
function ownerIn(entry: Entry, agents: readonly Agent[]): string | null {
  const written = textIn(entry, "owner");
  if (!written) return null;
  const wanted = idFrom(written);
  const agent = agents.find(({ id }) => id === wanted) ?? agents.find(({ name }) => idFrom(name) === wanted);
  if (!agent && wanted !== "me" && !namesTheHuman(written)) {
    const message = `${quoted(written)} is not in ORG.md, so this OKR is yours. Write an agent's id, or "me".`;
    entry.findings.warn(lineOfField(entry, "owner"), message);
  }
  return agent?.id ?? null;
}

function lineOfField({ fields, line }: Entry, name: string): number {
  return fields.get(name)?.loc.start.line ?? line;
}
