import { z } from "zod";
import { type Colleague, nameOf } from "../agent.ts";
import { taskLabel } from "../task.ts";
import { literal, section, shorten } from "../text.ts";
import { Thread, threadUrl, type Workspace } from "../workspace.ts";

/** What it takes to put figures into words. */
export interface Setting {
  now: Date;
  timeZone: string;
  agents: readonly Colleague[];
  workspace: Workspace | null;
}

export const TaskMention = z.object({
  id: z.int(),
  title: z.string(),
  agent: z.string().nullable(),
  thread: Thread.nullable(),
  isOutside: z.boolean(),
});
export type TaskMention = z.infer<typeof TaskMention>;

/** How many items a report lists under one heading. */
export const ITEMS_LISTED = 5;

/** The first few of a list, and how long it is. */
export interface Some<Item> {
  total: number;
  items: Item[];
}

export function some<Item>(item: z.ZodType<Item>): z.ZodType<Some<Item>> {
  return z.object({ total: z.int(), items: z.array(item) });
}

export function listOf<Item>(
  heading: string,
  { total, items }: Some<Item>,
  line: (item: Item) => string,
): string | false {
  const more = total > items.length ? [`and ${total - items.length} more`] : [];
  return section(heading, [...items.map(line), ...more], Number.POSITIVE_INFINITY);
}

/** `label` is Markdown. A thread in a workspace that the company has left gets no link. */
export function linked(
  label: string,
  thread: Thread | null,
  { workspace }: Pick<Setting, "workspace">,
): string {
  return workspace && thread?.team === workspace.team ? `[${label}](${threadUrl(workspace, thread)})` : label;
}

export function linkTo(
  task: Pick<TaskMention, "id" | "thread">,
  setting: Pick<Setting, "workspace">,
): string {
  return linked(taskLabel(task.id), task.thread, setting);
}

export function mention(task: TaskMention, setting: Setting): string {
  return `${linkTo(task, setting)} ${literal(shorten(task.title, 48))}`;
}

/** A no-break space keeps the dot with the name when the line wraps. */
export function mentionWithAgent(task: TaskMention, setting: Setting): string {
  return (
    mention(task, setting) + (task.agent ? ` ·\u00A0${literal(nameOf(setting.agents, task.agent))}` : "")
  );
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
