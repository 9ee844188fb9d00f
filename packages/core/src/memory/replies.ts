import { type Colleague, nameOf } from "../agent.ts";
import type { Button } from "../post.ts";
import { taskLabel } from "../task.ts";
import { count, gist, literal } from "../text.ts";
import type { Hit } from "./hit.ts";
import { type Memory, memoryLabel } from "./memory.ts";

const READERS_LISTED = 8;

export function correctionButtons(ref: string): Button[] {
  return ["Just this once", "Always", "Everyone"].map((label) => ({
    label,
    press: { text: `${label} #${ref}` },
  }));
}

export function describeHits(query: string, hits: Hit[]): string {
  if (hits.length === 0)
    return `Nothing on record about “${literal(query)}”. Add a fact with \`remember …\`.`;
  const lines = hits.map(({ id, text, at }) => {
    const origin = [id, at?.toISOString().slice(0, 10)].filter(Boolean).join(", ");
    return `- ${literal(gist(text, 200))} (${literal(origin)})`;
  });
  return [`**On “${literal(query)}”**`, ...lines].join("\n");
}

/** `readers` are the latest runs that were given the memory, of `total`. */
export function describeForgetting(
  memory: Memory,
  { readers, total }: { readers: { agent: string; task: number }[]; total: number },
  agents: Colleague[],
): string {
  const done = `🧹 Forgot ${memoryLabel(memory.id)}: “${literal(gist(memory.text, 160))}”.`;
  if (total === 0) return `${done} No run had read it.`;
  const lines = readers
    .slice(0, READERS_LISTED)
    .map(({ agent, task }) => `- ${literal(nameOf(agents, agent))} on ${taskLabel(task)}`);
  if (total > lines.length) lines.push(`- and ${total - lines.length} more`);
  return [`${done} ${count(total, "run")} had read it, so check what they did:`, ...lines].join("\n");
}
