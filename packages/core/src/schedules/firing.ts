import type { TaskDraft } from "../change.ts";
import { LIMITS } from "../limits.ts";
import { taskLabel } from "../task.ts";
import { oneLine, shorten } from "../text.ts";
import { isWithin, localTime } from "../trust/rule.ts";
import { type Schedule, scheduleLabel } from "./schedule.ts";
import { nextSlot, slotsAfter } from "./slots.ts";

/** What the plane knows of a schedule's owner. */
export interface OwnerStanding {
  exists: boolean;
  unansweredProposals: number;
}

export interface Slots {
  /** The first that has come and is not dealt with, if it should be fired now. */
  due: Date | null;
  /** How many more have come since. They fire as one with it. */
  missed: number;
  nextAt: Date | null;
}

export const MOST_MISSED_COUNTED = 99;
/** Work this late is still done, though its hours have just ended. */
const GRACE_MS = 3_600_000;

/** Slots follow from the last one dealt with, so no number of lost or repeated ticks changes them. */
export function slotsOf({ timing, firedThrough }: Schedule, now: Date, timeZone: string): Slots {
  const come: Date[] = [];
  for (const slot of slotsAfter(timing, firedThrough, timeZone)) {
    if (slot > now || come.length > MOST_MISSED_COUNTED) break;
    come.push(slot);
  }
  const [first = null] = come;
  const isAfterHours =
    timing.hours && !isWithin(timing.hours, localTime(now, timing.timeZone ?? timeZone).minute);
  const isLeftToTheNext = isAfterHours && +now - +(come.at(-1) ?? now) > GRACE_MS;
  return {
    due: isLeftToTheNext ? null : first,
    missed: Math.max(come.length - 1, 0),
    nextAt: nextSlot(timing, now, timeZone),
  };
}

/** Why a slot would pass with no run, in a few words. Null if it would not. */
export function obstacleTo({ duty, owner, openTasks }: Schedule, standing: OwnerStanding): string | null {
  if (duty.type === "report" || duty.type === "chore") return null;
  if (!standing.exists) return `${owner} is no longer in ORG.md`;
  if (openTasks[0]) return `${taskLabel(openTasks[0])} is still open`;
  const isProposing = duty.type === "task" && /\bpropose\b/i.test(duty.text);
  const { unansweredProposals } = standing;
  return isProposing && unansweredProposals >= LIMITS.unansweredProposals
    ? `${unansweredProposals} proposals are unanswered`
    : null;
}

/** The task that a slot starts, for a duty that is an agent's. */
export function taskFor({ id, owner, duty }: Schedule): Omit<TaskDraft, "id"> | null {
  const common = { assignee: owner, approved: true, schedule: scheduleLabel(id) };
  const titled = (text: string): string =>
    shorten(oneLine(text.split("\n", 1)[0] ?? ""), LIMITS.titleCharacters / 2);
  if (duty.type === "task") return { ...common, title: titled(duty.text), body: duty.text };
  if (duty.type !== "heartbeat") return null;
  const body = [
    "Go through these items of your HEARTBEAT.md:",
    ...duty.items.map((item) => `- ${item}`),
  ].join("\n");
  return { ...common, title: titled(`Heartbeat: ${duty.items[0]}`), body };
}
