import { respond } from "@agent-os/core";
import { budgetsTopic } from "../budgets/topic.ts";
import { decisionsTopic } from "../decisions/topic.ts";
import { memoryTopic } from "../memories/topic.ts";
import { rollbackTopic } from "../rollback/topic.ts";
import { trustTopic } from "../trust/topic.ts";
import { whyTopic } from "../why/topic.ts";
import type { Answer, Topic, TopicExchange } from "./topic.ts";

const TOPICS: Topic[] = [budgetsTopic, trustTopic, rollbackTopic, whyTopic, decisionsTopic, memoryTopic];

/** Offers a message to each topic, and then to the commands that move tasks. */
export async function answerMessage(exchange: TopicExchange): Promise<Answer> {
  for (const topic of exchange.message.form === "reaction" ? [] : TOPICS) {
    const answer = await topic(exchange);
    if (answer) return answer;
  }
  return respond(exchange);
}
