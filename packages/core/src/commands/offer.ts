import { nameOf } from "../agent.ts";
import { type Task, taskLabel } from "../task.ts";
import { formatTime, literal } from "../text.ts";
import type { TaskCommand } from "./command.ts";
import { spokenAt } from "./move-task.ts";
import type { Exchange, Response } from "./response.ts";
import type { Situation } from "./situation.ts";

/** Shows what words that only might start work were taken to mean, and waits for Confirm. */
export function offer(
  { message, situation, change }: Exchange,
  task: Task,
  commands: TaskCommand[],
): Response {
  // The words may hold conditions, so they are in the task's history whether or not it is confirmed.
  const noted = change.update(task, "task.addressed", spokenAt(task, message.saidAt), {
    text: { body: message.text },
  });
  const meaning = commands.map((command) => describe(command, task, situation)).join(" and ");
  return {
    reply: `I read that as: **${meaning}**. Nothing starts until you confirm.`,
    task: noted,
    preview: { id: crypto.randomUUID(), task: task.id, commands },
  };
}

function describe(command: TaskCommand, task: Task, { agents, timeZone }: Situation): string {
  const label = taskLabel(task.id);
  if (command.type === "route") return `route it to ${literal(nameOf(agents, command.agent))}`;
  if (command.type === "due")
    return command.at ? `make it due ${formatTime(command.at, timeZone)}` : "clear its due date";
  if (command.type === "defer") return `start ${label} on ${formatTime(command.until, timeZone)}`;
  return command.type === "approve" && task.status !== "proposed"
    ? `start ${label} now`
    : `${command.type} ${label}`;
}
