import { orchestratorIds, required } from "@agent-os/runtime";
import { z } from "zod";

export const SlackSettings = z.object({
  SLACK_BOT_TOKEN: required,
  SLACK_API_URL: z.url().optional(),
  ORCHESTRATOR_SLACK_ID: orchestratorIds,
});
