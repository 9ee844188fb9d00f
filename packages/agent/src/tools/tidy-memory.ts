import { gist, LIMITS, literal, type Memory, MemoryReference, memoryLabel } from "@agent-os/core";
import { z } from "zod";
import { defineTool, prose, type Tool, type ToolContext, ToolMistake } from "./tool.ts";

export const tidyMemory: Tool = defineTool({
  name: "tidy_memory",
  description:
    "merge: replace duplicates with one memory, `text`. retire: drop stale private ones. flag: show the orchestrator a contradiction, explained in `text`.",
  input: z.object({
    action: z.enum(["merge", "retire", "flag"]),
    ids: z.array(MemoryReference).min(1).max(50),
    text: prose(LIMITS.memoryCharacters).optional(),
  }),
  async use({ action, ids, text }, context) {
    const { desk, change } = context;
    const found = (await desk.memories(ids)).filter(
      ({ state, kind }) => state === "active" && kind !== "correction",
    );
    const [first] = found;
    if (!first || found.length < new Set(ids).size)
      throw new ToolMistake("Each id must be a fact or a learning that is in use.");
    if (action === "flag") return flag(found, text ?? "", context);
    if (found.some(({ author }) => author === "orchestrator")) {
      throw new ToolMistake(
        "The orchestrator's own words are not yours to change. Flag them, or leave them.",
      );
    }
    if (action === "retire") {
      if (found.some(({ owner }) => owner === null))
        throw new ToolMistake("A shared memory can be merged or flagged, not retired.");
      desk.retire(change, ids, null);
      return "Retired.";
    }

    const { kind, owner, project } = first;
    if (!text || found.some((memory) => memory.owner !== owner || memory.project !== project)) {
      throw new ToolMistake("A merge needs a text, and memories with the same owner and project.");
    }
    const source = `Merged from ${ids.map(memoryLabel).join(", ")}`;
    const noted = await desk.note(
      change,
      { kind, text, owner, project, source, author: context.agent.id },
      ids,
    );
    if (typeof noted === "number") return `Merged into ${memoryLabel(noted)}.`;
    if (noted.state === "forgotten") throw new ToolMistake("The orchestrator had that text forgotten.");
    desk.retire(
      change,
      ids.filter((id) => id !== noted.id),
      noted.id,
    );
    return `Merged into ${memoryLabel(noted.id)}.`;
  },
});

/** The words go to the thread and into no event, where other agents could find a private memory. */
function flag(memories: Memory[], why: string, { change, task, agent }: ToolContext): string {
  change.record("memory.flagged", { data: { memories: memories.map(({ id }) => id) } });
  const lines = memories.map(({ id, text }) => `- ${memoryLabel(id)}: ${literal(gist(text, 200))}`);
  const buttons = memories
    .slice(0, 4)
    .map(({ id }) => ({ label: `Forget ${memoryLabel(id)}`, press: { text: `forget ${memoryLabel(id)}` } }));
  change.post(
    { task: task.id },
    { from: agent.id, markdown: [`**These disagree.** ${literal(why)}`, ...lines].join("\n"), buttons },
  );
  return "Flagged.";
}
