import { git } from "@agent-os/local";
import type { Evidence } from "./checker/evidence.ts";
import { Post } from "./checker/posts.ts";
import { readTables } from "./checker/tables.ts";
import type { Rig } from "./rig/index.ts";

const CHANNELS = ["planning", "engineering", "ops", "firehose", "dm"] as const;

/** Collects what the stand-ins hold and what the database says, once all is quiet. */
export async function gather({ seen, policy, slack, dir, pool }: Rig): Promise<Evidence> {
  const messages = CHANNELS.flatMap((channel) => slack.messages(channel));
  const posts = messages.filter(({ bot_id }) => bot_id).map((message) => Post.parse(message));
  const log = (await git(dir, ["log", "--format=%H %s"])).toString().trim().split("\n");
  const commits = log.map((line) => ({ sha: line.slice(0, 40), subject: line.slice(41) }));
  return { ...seen, ...(await readTables(pool)), policy, posts, commits };
}
