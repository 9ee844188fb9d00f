import { type Task, taskLabel } from "./task.ts";
import { threadUrl, type Workspace } from "./workspace.ts";

export interface Linking {
  workspace: Workspace | null;
}

/** Null until the task has a thread in this workspace. */
export function taskUrl({ workspace }: Linking, { thread }: Pick<Task, "thread">): string | null {
  return workspace && thread?.team === workspace.team ? threadUrl(workspace, thread) : null;
}

/** Its label, as a Markdown link where there is a thread. */
export function taskLink(linking: Linking, task: Pick<Task, "id" | "thread">): string {
  const url = taskUrl(linking, task);
  return url ? `[${taskLabel(task.id)}](${url})` : taskLabel(task.id);
}
