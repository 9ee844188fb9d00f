import { randomBytes } from "node:crypto";
import type { DeploySettings } from "@agent-os/local/folder";
import { supabaseProjectOf } from "../services/database.ts";

export const DEFAULT_NAME = "agent-os";

/** What nobody need be asked for. Each is saved, so a second deploy changes none. */
export function defaultsFor({ DATABASE_URL }: DeploySettings): DeploySettings {
  const secret = (): string => randomBytes(24).toString("hex");
  const project = DATABASE_URL ? supabaseProjectOf(DATABASE_URL) : undefined;
  return {
    DEPLOYMENT_NAME: DEFAULT_NAME,
    AGENT_OS_TOKEN: secret(),
    GITHUB_WEBHOOK_SECRET: secret(),
    WORKER_DATABASE_PASSWORD: secret(),
    FIRST_CONVERSATION: "on",
    ...(project && { SUPABASE_URL: `https://${project.ref}.supabase.co` }),
    ...(project?.region && { DATABASE_REGION: project.region }),
  };
}
