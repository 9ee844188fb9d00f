import { respond } from "@agent-os/core";
import { decisionsTopic } from "../decisions/topic.ts";
import { keepingCorrection } from "../memories/corrections.ts";
import { memoryTopic } from "../memories/topic.ts";
import type { Answer, Topic, TopicExchange } from "./topic.ts";

const TOPICS: Topic[] = [decisionsTopic, memoryTopic];

/** Offers a message to each topic, and then to the commands that move tasks. */
export async function answerMessage(exchange: TopicExchange): Promise<Answer> {
  for (const topic of exchange.message.form === "reaction" ? [] : TOPICS) {
    const answer = topic(exchange);
    if (answer) return answer;
  }
  return keepingCorrection(exchange, await respond(exchange));
}
