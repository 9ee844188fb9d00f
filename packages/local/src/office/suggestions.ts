import type { ChannelName } from "../slack/directory.ts";
import type { MessageView } from "./message-view.ts";

/** Things to say with one tap. `lead` is the obvious next step, if there is one. */
export interface Suggestions {
  lead?: string;
  others: string[];
}

export function inChannel(channel: ChannelName): Suggestions {
  if (channel === "humans-only") return { others: [] };
  const request = channel === "dm" ? "Draft a launch announcement" : "Kai: sketch a pricing page";
  return { others: ["status", "help", "who", ...(channel === "firehose" ? [] : [request])] };
}

export function isProposal({ buttons }: MessageView): boolean {
  return buttons.some(({ label }) => label === "Yes");
}

export const FOR_A_PROPOSAL = { lead: "yes, route to Kai", others: ["tomorrow 9am", "no, too costly"] };
const FOLLOW_UP = "make it shorter";

/** The office knows a task only as Slack does: by the buttons and the status line on its card. */
export function inThread(messages: MessageView[]): Suggestions {
  const others = ["status", "help"];
  const card = messages.findLast(({ footer }) => footer !== "");
  if (card && isProposal(card)) return FOR_A_PROPOSAL;
  if (!card || !/\bdone\b/i.test(card.footer)) return { others };
  const isTried = messages.some(({ typed }) => typed === FOLLOW_UP);
  const hasResult = messages.at(-1)?.author.kind === "agent";
  return hasResult && !isTried ? { lead: FOLLOW_UP, others } : { others: ["Ben: review this", ...others] };
}
