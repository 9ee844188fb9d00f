import { notice, type Post } from "./post.ts";
import { literal } from "./text.ts";

export function hello(release: string, isFirst: boolean): Post {
  return notice(
    isFirst
      ? "👋 Hello. Agent OS is deployed, and runs whether or not your laptop does. Say `help` to see what you can do."
      : `👋 Release ${literal(release)} is live. Work that was under way carries on.`,
  );
}
