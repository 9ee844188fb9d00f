import { respond } from "@agent-os/core";
import { budgetsTopic } from "../budgets/topic.ts";
import { decisionsTopic } from "../decisions/topic.ts";
import { keepingCorrection } from "../memories/corrections.ts";
import { memoryTopic } from "../memories/topic.ts";
import { rollbackTopic } from "../rollback/topic.ts";
import { demoting } from "../trust/standing.ts";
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
  const answer = keepingCorrection(exchange, await respond(exchange));
  const { session, change } = exchange;
  await demoting(
    session,
    change,
    change.actionWrites.filter(({ state }) => state === "rejected"),
  );
  return answer;
}
