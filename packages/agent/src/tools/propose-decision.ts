import { decisionRequest, draftOf, storable } from "@agent-os/core";
import { z } from "zod";
import { defineActionTool } from "./action-tool.ts";
import { prose, type Tool } from "./tool.ts";

export const proposeDecision: Tool = defineActionTool({
  name: "propose_decision",
  description: "Ask the orchestrator to make a rule binding on every agent.",
  input: z.object({ title: prose(100), rule: prose(2_000), why: prose(500) }),
  request: ({ title, rule, why }) => decisionRequest(draftOf(storable(rule), storable(title)), storable(why)),
});
