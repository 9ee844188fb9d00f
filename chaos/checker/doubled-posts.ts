import { type Evidence, markIn, repeats } from "./evidence.ts";
import type { Post } from "./posts.ts";

/** Nothing is in Slack twice: by its key, as a task's or a request's card, as an agent's words, or as a command's receipt. */
export function* doubledPosts({ posts, commands }: Evidence): Iterable<string> {
  const commandKeys = new Set<unknown>(commands.map(({ key }) => key));
  const identities: ((post: Post) => unknown)[] = [
    ({ key }) => key,
    ({ text }) => /^\*\*T-\d+ ·/.exec(text)?.[0],
    ({ text }) => /^\*\*\w+ wants to /.test(text) && markIn(text),
    ({ text }) => /^[\w ]+ r\d+\??$/.exec(text)?.[0],
    ({ text, cause }) => commandKeys.has(cause) && `${cause} ${text}`,
  ];
  const doubled = identities.flatMap((identity) => repeats(posts, identity));
  for (const same of new Map(doubled.map((same) => [same[0].ts, same])).values())
    yield `Slack has "${same[0].text.slice(0, 80)}" at ${same.map(({ ts, key }) => `${ts} (${key})`).join(" and ")}.`;
}
