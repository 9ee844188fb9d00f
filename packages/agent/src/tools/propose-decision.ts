import { decisionRequest, draftOf } from "@agent-os/core";
import { z } from "zod";
import { defineActionTool } from "./action-tool.ts";
import { comparedWithRulings } from "./propose.ts";
import { prose, type Tool } from "./tool.ts";

export const proposeDecision: Tool = defineActionTool({
  name: "propose_decision",
  description: "Ask the orchestrator to make a rule binding on every agent.",
  input: z.object({
    title: prose(100),
    rule: prose(2_000),
    why: prose(500),
    what_changed: prose(300).optional(),
  }),
  async request({ title, rule, why, what_changed }, context) {
    const comparison = await comparedWithRulings({ title, body: rule }, what_changed, context);
    const request = decisionRequest(draftOf(rule, title), why);
    return { ...request, preview: comparison + request.preview };
  },
});
