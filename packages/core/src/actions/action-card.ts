import { nameOf } from "../agent.ts";
import type { CardContext } from "../card.ts";
import type { Button, Post } from "../post.ts";
import { formatTime, literal } from "../text.ts";
import type { Action } from "./action.ts";

const CHOICES: Partial<Record<Action["state"], Record<string, string>>> = {
  asked: { Yes: "approve", No: "reject", Defer: "defer" },
  deferred: { Yes: "approve", No: "reject" },
  noticed: { "Do it now": "approve", Stop: "reject" },
};

/** Shows exactly what will happen, whether it can be undone and, if it cannot, why the agent wants it. */
export function actionCard(action: Action, context: CardContext): Post {
  const { title, preview, reasoning, undoable } = action.request;
  const name = literal(nameOf(context.agents, action.agent));
  const undoing = undoable
    ? "↩️ Can be undone."
    : `⚠️ **Cannot be undone.** ${name}'s reasoning: ${literal(reasoning)}`;
  const buttons = Object.entries(CHOICES[action.state] ?? {}).map(
    ([label, text], index): Button => ({
      label,
      primary: index === 0,
      press: { task: action.task, text, action: action.id },
    }),
  );
  return {
    from: action.agent,
    markdown: [`**${name} wants to ${literal(title)}**`, undoing, preview].join("\n\n"),
    footer: stateLine(action, context),
    buttons,
    verbatim: true,
    // A request that the screen held is a security flag.
    ping: buttons.length === 0 ? undefined : action.request.hold ? "always" : "wanted",
  };
}

function stateLine({ state, dueAt, reason, edited }: Action, { timeZone }: CardContext): string {
  const due = dueAt && formatTime(dueAt, timeZone);
  const lines: Record<Action["state"], string> = {
    asked: `🙋 Needs your yes. ${reason}`,
    deferred: `💤 I will ask again ${due}`,
    noticed: `⏳ Goes ahead ${due ?? "soon"} unless you stop it. ${reason}`,
    granted: "👍 Approved",
    executing: "👍 Approved",
    done: edited ? "✅ Done, with your text" : "✅ Done",
    failed: "⚠️ Failed",
    rejected: "🚫 Refused",
    returned: "✏️ Sent back for changes",
    withdrawn: "🚫 Withdrawn",
    expired: "⌛ Expired, and not done",
    replaced: "♻️ Replaced by a revision",
    undone: "↩️ Undone",
  };
  return lines[state].trim();
}
