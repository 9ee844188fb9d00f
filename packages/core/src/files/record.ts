import type { Change } from "../change.ts";
import { notice } from "../post.ts";
import type { Task } from "../task.ts";
import { literal } from "../text.ts";
import { type Attachment, fileLabel, formatBytes } from "./attachment.ts";

export type FileDraft = Pick<Attachment, "id" | "name" | "mediaType" | "bytes">;

/**
 * Adds a file to a task, and asks for it to be stored. Its event is how agents learn of it, and it is visible
 * for as long as that event's text is. So whatever takes the words back, as a rollback does, hides the file too.
 */
export function attach(change: Change, task: Task, draft: FileDraft): Attachment {
  const { actor: addedBy, at: addedAt, cause } = change.origin;
  change.update(task, "task.attached", {}, { data: { file: draft.id }, text: { body: fileLine(draft) } });
  change.enqueue({ kind: "file", task: task.id, file: draft.id });
  // Storage takes few characters in a key, and a name may be personal.
  const path = `tasks/${task.id}/${crypto.randomUUID()}`;
  const fresh = { state: "pending", legibility: null, sharedAs: null } as const;
  return { ...draft, ...fresh, task: task.id, path, addedBy, addedAt, cause };
}

export function fileLine({ id, name, bytes }: FileDraft): string {
  return `${fileLabel(id)} ${name} (${formatBytes(bytes)})`;
}

/** Tells the orchestrator, and leaves word for the agent. Returns that word. */
export function refuseFile(change: Change, task: Task, name: string, reason: string): string {
  const body = `${name} was not kept. ${reason}`;
  change.update(task, "task.file_refused", {}, { text: { body } });
  change.post({ task: task.id }, notice(`⚠️ ${literal(body)}`));
  return body;
}

/** A run that is under way hears only input, so that has to name the files that came with it. */
export function nameFilesInInput(change: Change, task: Task, lines: string[]): void {
  const input = change.events.findLast((event) => event.type === "task.input" && event.task === task.id);
  if (input?.text)
    input.text.body = [input.text.body, ...lines.map((line) => `Attached: ${line}`)].join("\n");
}
