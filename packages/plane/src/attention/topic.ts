import { INBOX_HEADING, isWithinEarshot, parseAttentionCommand, parseNumberedReply } from "@agent-os/core";
import type { Topic } from "../messages/topic.ts";
import { answerByNumber } from "./answer.ts";
import { comeBack, goAway } from "./away.ts";
import { readInbox } from "./inbox.ts";
import { replyWithInbox } from "./reply.ts";

/** `inbox`, the answers to it, `away` and `back`. */
export const attentionTopic: Topic = (exchange) => {
  const { message, situation, session } = exchange;
  if (message.form !== "typed" || !isWithinEarshot(exchange)) return null;
  const command = parseAttentionCommand(message.text);
  if (command?.type === "inbox") {
    const kind = { heading: INBOX_HEADING, endsAbsence: false };
    return readInbox(session).then((inbox) => replyWithInbox(exchange, inbox, kind));
  }
  // In a task's thread the rest may be answers to its agent, who can number questions too.
  if (situation.task || message.task !== null) return null;
  if (command) return command.type === "away" ? goAway(exchange, command.when) : comeBack(exchange);
  const reply = parseNumberedReply(message.text, situation);
  return reply && answerByNumber(exchange, reply);
};
