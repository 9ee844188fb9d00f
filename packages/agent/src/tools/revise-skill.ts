import { MemoryReference } from "@agent-os/core";
import { z } from "zod";
import { defineActionTool } from "./action-tool.ts";
import { FileEdit, proposeFile } from "./file-proposal.ts";
import type { Tool } from "./tool.ts";

export const reviseSkill: Tool = defineActionTool({
  name: "revise_skill",
  description: "Open a pull request on a Markdown file in your own agents/<id>/ folder.",
  input: FileEdit.extend({
    corrections: z.array(MemoryReference).max(50).default([]).describe("Those it absorbs, like M-7"),
  }),
  request: (input, context) => proposeFile(`agents/${context.agent.id}`, input, context),
});
