import { LIMITS, MemoryReference, memoryLabel, oneLine } from "@agent-os/core";
import { z } from "zod";
import { mayRead } from "./open.ts";
import { defineTool, prose, type Tool, ToolMistake } from "./tool.ts";

const line = prose(LIMITS.memoryCharacters / 4).transform(oneLine);

export const remember: Tool = defineTool({
  name: "remember",
  description: "Keep one new fact, or one learning, for later runs. Never what you were given or recalled.",
  input: z.object({
    fact: prose(LIMITS.memoryCharacters).optional(),
    learning: z.object({ symptom: line, cause: line, fix: line }).optional(),
    source: prose(300).describe("How you know"),
    shared: z.boolean().default(false).describe("For every agent, not just you"),
    supersedes: z.string().optional().describe("A memory that it corrects, such as M-7"),
  }),
  async use({ fact, learning, source, shared, supersedes }, context) {
    const { desk, change, agent, task } = context;
    const text = learning
      ? `Symptom: ${learning.symptom} Cause: ${learning.cause} Fix: ${learning.fix}`
      : fact;
    if (!text || (fact && learning)) throw new ToolMistake("Give either a fact or a learning.");

    const [old] = supersedes ? await desk.memories([MemoryReference.safeParse(supersedes).data ?? 0]) : [];
    if (supersedes && !(old && mayRead(old, context)))
      throw new ToolMistake(`There is no ${supersedes} in use.`);
    if (old && (old.kind === "correction" || old.author === "orchestrator")) {
      throw new ToolMistake(
        `${supersedes} is the orchestrator's own word. Tell them if you think it is wrong.`,
      );
    }
    // What replaces a shared memory is shared, or colleagues would just lose it.
    const owner = shared || old?.owner === null ? null : agent.id;
    const project = old ? old.project : task.project;
    const draft = {
      kind: learning ? "learning" : "fact",
      text,
      owner,
      source,
      project,
      author: agent.id,
      task: task.id,
    } as const;
    const noted = await desk.note(change, draft, old ? [old.id] : []);
    if (typeof noted === "number") return `Kept as ${memoryLabel(noted)}.`;
    if (noted.state === "forgotten") return "Not kept: the orchestrator had this forgotten.";
    if (old && old.id !== noted.id) desk.retire(change, [old.id], noted.id);
    return `Already known, as ${memoryLabel(noted.id)}.`;
  },
});
