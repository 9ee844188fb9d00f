import { publishHome, type SlackClient } from "@agent-os/chat/slack/outbound";
import { healthPage, type WorkOf } from "@agent-os/core";
import { readHealth, readOrgHealth } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";

/** Org health for the orchestrator, and nothing of the company for anyone else. */
export async function showHome(
  { database: { session } }: Job,
  slack: SlackClient,
  { team, user }: WorkOf<"home">,
  orchestrators: readonly string[],
): Promise<void> {
  if (team !== (await readHealth(session)).team) return;
  await publishHome(
    slack,
    user,
    orchestrators.includes(user) ? healthPage(await readOrgHealth(session)) : null,
  );
}
