import { LIMITS, oneLine, taskLabel } from "@agent-os/core";
import { z } from "zod";
import { colleague, defineTool, prose, type Tool } from "./tool.ts";

export const propose: Tool = defineTool({
  name: "propose",
  description: "Propose a new task in #planning. It starts only if the orchestrator approves it.",
  input: z.object({
    title: prose(LIMITS.titleCharacters),
    body: prose(LIMITS.cardBodyCharacters).describe("What, why, and how we will know it worked"),
    assignee: z.string().optional().describe("Id of the agent best placed to do it"),
  }),
  async use({ title, body, assignee }, context) {
    const suggested = assignee ? colleague(context, assignee).id : null;
    const id = await context.nextTaskId();
    context.change.create({
      id,
      title: oneLine(title),
      body,
      assignee: suggested,
      project: context.task.project,
      approved: false,
    });
    return `Proposed as ${taskLabel(id)}.`;
  },
});
