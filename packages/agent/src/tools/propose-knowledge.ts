import { defineActionTool } from "./action-tool.ts";
import { FileEdit, proposeFile } from "./file-proposal.ts";
import type { Tool } from "./tool.ts";

export const proposeKnowledge: Tool = defineActionTool({
  name: "propose_knowledge",
  description: "Open a pull request that puts lasting facts in a Markdown file under knowledge/.",
  input: FileEdit,
  request: (input, context) => proposeFile("knowledge", { ...input, corrections: [] }, context),
});
