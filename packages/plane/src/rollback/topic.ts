import {
  intentOf,
  isWithinEarshot,
  parseRollbackCommand,
  type RollbackCommand,
  respond,
} from "@agent-os/core";
import type { Answer, Topic, TopicExchange } from "../messages/topic.ts";
import { resume, undo } from "./afterwards.ts";
import { confirm } from "./confirm.ts";
import { appliedRollback, ownRollback, rollbackInSight } from "./find.ts";
import { amend, cancel, preview } from "./preview.ts";

export const rollbackTopic: Topic = (exchange) => {
  const { message, situation } = exchange;
  if (!isWithinEarshot(exchange)) return null;
  const command = parseRollbackCommand(message.text, situation);
  if (command) return answer(exchange, command);
  const mayConfirm = message.form === "typed" && /confirm/i.test(message.text);
  return mayConfirm && intentOf(message, situation).type === "confirm" ? confirmLatest(exchange) : null;
};

async function answer(exchange: TopicExchange, command: RollbackCommand): Promise<Answer> {
  switch (command.type) {
    case "unclear":
      return { reply: command.question };
    case "preview":
      return preview(exchange, command.selection);
    case "amend": {
      const open = await (command.everything ? ownRollback : rollbackInSight)(exchange);
      // With no preview in its thread, "except 2" is said to the task's agent.
      const isForAgent = !open && !command.everything && exchange.situation.task;
      return isForAgent ? respond(exchange) : amend(exchange, open, command);
    }
    case "confirm":
      return confirm(exchange, await ownRollback(exchange));
    case "cancel":
      return cancel(exchange, await ownRollback(exchange));
    case "undo":
      return undo(exchange, await appliedRollback(exchange));
    case "resume":
      return resume(exchange);
  }
}

async function confirmLatest(exchange: TopicExchange): Promise<Answer> {
  const rollback = await rollbackInSight(exchange);
  return rollback ? confirm(exchange, rollback) : respond(exchange);
}
