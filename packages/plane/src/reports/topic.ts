import {
  describeDigest,
  describeOkrs,
  isWithinEarshot,
  parseReportCommand,
  type ReportCommand,
} from "@agent-os/core";
import type { Answer, Topic, TopicExchange } from "../messages/topic.ts";
import { readOkrs } from "../okrs/standings.ts";
import { readFigures } from "./figures.ts";

export const reportsTopic: Topic = (exchange) => {
  const { message, situation } = exchange;
  const command = parseReportCommand(message.text, situation.now, situation.timeZone);
  // In a task's thread, "digest the last chapter" is about the work.
  if (!command || !isWithinEarshot(exchange) || (command.type === "unclear" && situation.task)) return null;
  return answer(exchange, command);
};

async function answer({ session, situation }: TopicExchange, command: ReportCommand): Promise<Answer> {
  if (command.type === "unclear") return { reply: command.question };
  if (command.type === "okrs") return { reply: describeOkrs(await readOkrs(session), situation) };
  return { reply: describeDigest(await readFigures(session, command.period), command.period, situation) };
}
