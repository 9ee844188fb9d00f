import { explainTask, isWithinEarshot, parseWhy, taskLabel, WHY_WHAT } from "@agent-os/core";
import type { Answer, Topic, TopicExchange } from "../messages/topic.ts";
import { readStory } from "./reads.ts";

export const whyTopic: Topic = (exchange) => {
  const asked = parseWhy(exchange.message.text);
  return asked && isWithinEarshot(exchange) ? answer(exchange, asked.task) : null;
};

async function answer(
  { message, situation, change, session }: TopicExchange,
  named: number | null,
): Promise<Answer> {
  const task = named ?? situation.task?.id;
  if (task) {
    const story = await readStory(session, task);
    if (!story) return { reply: `There is no ${taskLabel(task)}. Say \`status\` to see the open tasks.` };
    return { reply: explainTask(story, situation) };
  }
  const { place } = message;
  if (!place?.threadTs) return { reply: WHY_WHAT };
  // Only the broadcaster can read the message that began this thread.
  change.enqueue({
    kind: "explain",
    thread: { team: place.team, channel: place.channel, ts: place.threadTs },
  });
  return { reply: "" };
}
