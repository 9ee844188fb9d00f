import {
  describeBrief,
  describeCheckUp,
  describeDigest,
  describeEvening,
  describeOkrs,
  isWithinEarshot,
  parseReportCommand,
  type ReportCommand,
} from "@agent-os/core";
import type { Answer, Topic, TopicExchange } from "../messages/topic.ts";
import { readOkrs } from "../okrs/standings.ts";
import { readConcerns } from "./concerns.ts";
import { readFigures } from "./figures.ts";

export const reportsTopic: Topic = (exchange) => {
  const { message, situation } = exchange;
  const command = parseReportCommand(message.text, situation.now, situation.timeZone);
  if (!command || !isWithinEarshot(exchange)) return null;
  // In a task's thread, "brief" and "digest the last chapter" are about the work.
  if (situation.task && command.type !== "digest" && command.type !== "okrs") return null;
  return answer(exchange, command);
};

async function answer({ session, situation }: TopicExchange, command: ReportCommand): Promise<Answer> {
  if (command.type === "unclear") return { reply: command.question };
  if (command.type === "okrs") return { reply: describeOkrs(await readOkrs(session), situation) };
  const { type, period } = command;
  if (type === "check-up") {
    const checkUp = describeCheckUp(await readConcerns(session, period, null), situation);
    return { reply: checkUp ?? "🩺 Nothing needs attention." };
  }
  const figures = await readFigures(session, period);
  if (type === "digest") return { reply: describeDigest(figures, period, situation) };
  return { reply: (type === "brief" ? describeBrief : describeEvening)(figures, situation) };
}
