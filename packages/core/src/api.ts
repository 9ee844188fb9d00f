import { z } from "zod";
import { Event } from "./event.ts";
import { Task, taskLabel } from "./task.ts";

// Tasks and events as the API and the CLI show them. Users' scripts depend on these shapes.

const Label = z.string().describe("Such as T-42");

export const ApiTask = Task.pick({
  title: true,
  body: true,
  status: true,
  assignee: true,
  project: true,
  priority: true,
  createdBy: true,
  thread: true,
}).extend({
  id: Label,
  createdAt: z.iso.datetime(),
  deferredUntil: z.iso.datetime().nullable(),
  due: z.iso.datetime().nullable(),
});
export type ApiTask = z.infer<typeof ApiTask>;

export const ApiEvent = Event.extend({ at: z.iso.datetime(), task: Label.nullable() });
export type ApiEvent = z.infer<typeof ApiEvent>;

export function toApiTask(task: Task): ApiTask {
  const { title, body, status, assignee, project, priority, createdBy, thread } = task;
  const times = {
    createdAt: task.createdAt.toISOString(),
    deferredUntil: task.deferredUntil?.toISOString() ?? null,
    due: task.due?.toISOString() ?? null,
  };
  return {
    id: taskLabel(task.id),
    title,
    body,
    status,
    assignee,
    project,
    priority,
    createdBy,
    ...times,
    thread,
  };
}

export function toApiEvent(event: Event): ApiEvent {
  return { ...event, at: event.at.toISOString(), task: event.task === null ? null : taskLabel(event.task) };
}
