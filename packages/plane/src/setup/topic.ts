import {
  answerSetup,
  channelName,
  intentOf,
  isForUs,
  NEW_SETUP,
  parseRollbackCommand,
  replyDestination,
  SETUP_QUESTIONS,
  type Setup,
  setupQuestion,
} from "@agent-os/core";
import { sql } from "drizzle-orm";
import type { Write } from "../commit.ts";
import { conversationOf } from "../messages/conversation.ts";
import type { Answer, Topic, TopicExchange } from "../messages/topic.ts";

/** Outside a thread, words that come later than this are about something else. */
const PATIENCE_MS = 30 * 60_000;
const NEVER_AN_ANSWER = ["pause", "resume", "status", "who", "help", "tell"];

export const setupTopic: Topic = (exchange) => {
  const { message, situation } = exchange;
  if (situation.task || situation.cardInFlight) return null;
  const words = message.text;
  if (/^set ?up[.!]?$/i.test(words) && (isForUs(exchange) || isInAThreadOfOps(exchange)))
    return Promise.resolve(moveOn(exchange, NEW_SETUP));
  const isPress = message.form === "button" && words.startsWith("setup skip");
  const { setup } = situation;
  if (!setup) return isPress ? Promise.resolve({ reply: "That is over. Say `setup` to start again." }) : null;
  if (!isPress && !isAnswerTo(setup, exchange)) return null;

  if (+message.saidAt < setup.answeredAt)
    return Promise.resolve({
      reply: "That reached me after your next answer, so I left it out. Say `setup` to start again.",
    });
  const next = answerSetup(setup, words);
  return Promise.resolve("advice" in next ? { reply: next.advice } : moveOn(exchange, next));
};

function isAnswerTo(setup: Setup, { message, situation }: TopicExchange): boolean {
  if (setup.conversation !== conversationOf(message)) return false;
  if (message.form !== "typed" || parseRollbackCommand(message.text, situation)) return false;
  if (!message.place?.threadTs && +message.saidAt - setup.answeredAt > PATIENCE_MS) return false;
  return !NEVER_AN_ANSWER.includes(intentOf(message, situation).type);
}

function isInAThreadOfOps({ message: { place }, situation: { workspace } }: TopicExchange): boolean {
  return Boolean(place?.threadTs && workspace && channelName(workspace, place.channel) === "ops");
}

function moveOn(exchange: TopicExchange, { step, answers }: Pick<Setup, "step" | "answers">): Answer {
  const { message, situation, change } = exchange;
  if (step < SETUP_QUESTIONS.length) {
    const next = { step, answers, conversation: conversationOf(message), answeredAt: +message.saidAt };
    return { ...setupQuestion(step), alongside: [replacing(situation.setup, next)] };
  }
  const alongside = [replacing(situation.setup, null)];
  if (Object.keys(answers).length === 0)
    return { reply: "Skipped. Say `setup` whenever you like.", alongside };
  const replyTo = message.place ? replyDestination(message.place) : ({ named: "ops" } as const);
  const key = crypto.randomUUID();
  change.record("company.set_up", { data: { key, answered: Object.keys(answers) } });
  change.enqueue({ kind: "setup", key, answers, actor: message.actor, replyTo });
  return { reply: "👍 Thank you. Committing your answers to the company repo…", alongside };
}

function replacing(read: Setup | null, next: Setup | null): Write {
  const statement = sql`
    update agent_os.company set setup = ${next && JSON.stringify(next)}, was_setup_offered = true
    where setup is not distinct from ${read && JSON.stringify(read)} returning group_id`;
  return { statement, orRefuse: "stale task" };
}
