import { screen } from "@agent-os/actions";
import { type ActionRequest, flagRefusal, gateRequest, requestAction, type ToolName } from "@agent-os/core";
import type { z } from "zod";
import { defineTool, type Tool, type ToolContext, ToolMistake } from "./tool.ts";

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
      const { change, task, agent, desk } = context;
      const asked = await tool.request(input, context);
      const request = {
        ...asked,
        tool: tool.name,
        hold: asked.outward ? await screened(asked, context) : undefined,
      };
      const policy = await desk.policy({ task: task.id, request });
      const { level, reason } = gateRequest({ agent, task, request, policy, at: change.origin.at });
      if (level !== "deny") return requestAction(change, task, agent.id, request, { level, reason });
      change.update(
        task,
        "action.denied",
        {},
        { data: { class: request.class, agent: agent.id }, text: { body: `${request.title}: ${reason}` } },
      );
      flagRefusal(change, task, request.title, reason);
      throw new ToolMistake(`Refused. ${reason}`);
    },
  });
}

function screened(
  { payload, recipients = [] }: ActionRequest,
  { task }: ToolContext,
): Promise<string | undefined> {
  const words = Object.values(payload).filter((value) => typeof value === "string");
  const isReply = recipients.every((address) => address === task.outside?.sender?.toLowerCase());
  return screen(words.join("\n"), isReply ? [...recipients, task.body] : recipients);
}
