import { z } from "zod";
import { nameOf } from "../agent.ts";
import type { CardContext } from "../card.ts";
import type { Change } from "../change.ts";
import { restatementsAmong } from "../memory/resemblance.ts";
import { notice } from "../post.ts";
import { Task } from "../task.ts";
import { type Linking, taskLink } from "../task-link.ts";
import { oneLine } from "../text.ts";

const TIMES = 3;
const DAY_MS = 24 * 3_600_000;

/** A task that the orchestrator started in words. */
export const PastRequest = Task.pick({
  id: true,
  title: true,
  body: true,
  assignee: true,
  createdAt: true,
  thread: true,
}).extend({ isNew: z.boolean(), wasFlagged: z.boolean() });
export type PastRequest = z.infer<typeof PastRequest>;

/** Flags each new request that is the third of its kind, once for the kind. `requests` are oldest first. */
export function flagRepeats(change: Change, requests: PastRequest[], context: CardContext & Linking): void {
  const flagged = new Set(requests.filter(({ wasFlagged }) => wasFlagged));
  const restatementsOf = restatementsAmong(requests);
  for (const request of requests.filter(({ isNew }) => isNew)) {
    const kind = restatementsOf(request).filter(({ id }) => id <= request.id);
    if (kind.length < TIMES || kind.some((one) => flagged.has(one))) continue;
    const latest = kind.slice(-TIMES);
    for (const one of latest) flagged.add(one);
    change.record("automation.suggested", { data: { tasks: latest.map(({ id }) => id) } });
    const links = latest.map((one) => taskLink(context, one)).join(", ");
    const name = nameOf(context.agents, request.assignee ?? "NAME");
    const words = oneLine(`${rhythmOf(latest, request, context)} at 9, ${name}: ${request.title}`).replaceAll(
      "`",
      "'",
    );
    const markdown = `🔁 You have asked for much the same three times: ${links}. To put it on a schedule, say:\n\n\`${words}\``;
    change.post({ named: "ops" }, notice(markdown));
  }
}

/** Weekly on the day of the last, unless they came on days running. */
function rhythmOf([first]: PastRequest[], last: PastRequest, { timeZone }: CardContext): string {
  const daysApart = (last.createdAt.getTime() - (first ?? last).createdAt.getTime()) / DAY_MS / (TIMES - 1);
  if (daysApart > 0.5 && daysApart < 2.5) return "every weekday";
  return `every ${last.createdAt.toLocaleDateString("en", { weekday: "long", timeZone })}`;
}
