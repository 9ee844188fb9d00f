import { createHash } from "node:crypto";
import { HUMANS_ONLY, type Workspace } from "@agent-os/core";
import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import { rethrowAsSetback } from "./client.ts";

const Identity = z.object({ team_id: z.string(), user_id: z.string(), url: z.url() });
const Page = z.object({ channels: z.array(z.object({ id: z.string(), name: z.string().default("") })) });

/** The conversations of the given types that the app belongs to. */
export async function conversationsOf(
  client: WebClient,
  types: string,
): Promise<{ id: string; name: string }[]> {
  const found = [];
  for await (const page of client.paginate("users.conversations", {
    types,
    exclude_archived: true,
    limit: 200,
  })) {
    found.push(...Page.parse(page).channels);
  }
  return found;
}

/** Learns where the app is installed, and leaves #humans-only if somebody has invited it there. */
export async function discoverWorkspace(client: WebClient): Promise<Workspace> {
  const { team_id, user_id, url } = Identity.parse(await client.auth.test().catch(rethrowAsSetback));
  const joined = await conversationsOf(client, "public_channel,private_channel").catch(rethrowAsSetback);
  const { [HUMANS_ONLY]: forbidden, ...channels } = Object.fromEntries(
    joined.map(({ id, name }) => [name, id]),
  );
  // Leaving is a courtesy. What keeps the channel private is that it is not in `channels`.
  if (forbidden) await client.conversations.leave({ channel: forbidden }).catch(() => {});
  return { team: team_id, botUser: user_id, url, channels, credential: credentialOf(client) };
}

export function credentialOf({ token = "" }: WebClient): string {
  return createHash("sha256").update(token).digest("hex").slice(0, 12);
}
