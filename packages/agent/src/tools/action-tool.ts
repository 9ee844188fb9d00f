import { type ActionRequest, permissionFor, requestAction, type ToolName } from "@agent-os/core";
import type { z } from "zod";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

/** A tool that does nothing itself: it files a request, which is carried out once it is granted. */
export function defineActionTool<Input>(tool: {
  name: ToolName;
  description: string;
  input: z.ZodType<Input>;
  /** May throw ToolMistake. */
  request(input: Input, context: ToolContext): ActionRequest | Promise<ActionRequest>;
}): Tool {
  return defineTool({
    ...tool,
    async use(input, context) {
      const request = await tool.request(input, context);
      return requestAction(context.change, context.task, context.agent.id, request, permissionFor(request));
    },
  });
}
