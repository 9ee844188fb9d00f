import type { Change } from "../change.ts";
import { EVERYONE } from "../pause.ts";
import { notice } from "../post.ts";
import { taskLabel } from "../task.ts";
import { count, formatTime } from "../text.ts";

/** What a restore did away with. */
export interface Voided {
  /** Actions that were approved, under way or about to go ahead. */
  grants: number;
  posts: number;
  /** Commands that were acknowledged and not yet carried out. */
  commands: number;
  tokens: number;
  nextTask: number;
}

export function describeVoided({ grants, posts, commands, tokens, nextTask }: Voided): string[] {
  return [
    grants > 0 && `${count(grants, "approval")} void. Check what went out before you say yes again.`,
    posts > 0 && `${count(posts, "unsent message")} dropped.`,
    commands > 0 && `${count(commands, "unfinished command")} dropped. Say again what still stands.`,
    tokens > 0 && `${count(tokens, "API token")} revoked.`,
    "Earlier buttons do nothing. Open proposals and requests have new ones.",
    "Nothing said since the backup is acted on, and missed schedules are skipped.",
    "Anything erased or forgotten since the backup is back.",
    `New tasks start at ${taskLabel(nextTask)}.`,
  ].filter((line) => line !== false);
}

export function announceRestore(
  change: Change,
  voided: Voided,
  { takenAt, restoredAt, timeZone }: { takenAt: Date; restoredAt: Date; timeZone: string },
): void {
  change.record("company.restored", { data: { takenAt, ...voided } });
  change.setPause({ scope: EVERYONE, paused: true, saidAt: restoredAt });
  change.enqueue({ kind: "sync", isAfterRestore: true });
  const lines = [
    `♻️ **Restored from the backup of ${formatTime(takenAt, timeZone)}.** Everyone is paused.`,
    describeVoided(voided)
      .map((line) => `- ${line}`)
      .join("\n"),
    "Say `status` to see the open tasks, and `resume all` to go on.",
  ];
  change.post({ named: "ops" }, { ...notice(lines.join("\n\n")), ping: "always" });
}
