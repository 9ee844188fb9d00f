import type { Colleague } from "../agent.ts";
import type { Change } from "../change.ts";
import { notice } from "../post.ts";
import { type Task, taskLabel } from "../task.ts";
import { count, literal } from "../text.ts";
import { type Schedule, type ScheduleState, scheduleLabel } from "./schedule.ts";
import { scheduleTitle } from "./wording.ts";

const FAILURES_BEFORE_REPAIR = 3;
const BUILDER = /\b(?:build|engineer|develop)/i;

export interface Outcomes {
  /** Those of its open tasks that have ended, or wait only for a review. */
  settled: Task[];
  isRepairOpen: boolean;
  agents: readonly Colleague[];
  link(task: Task): string;
  nextTaskId(): Promise<number>;
}

/** Tells of a first failure and of a recovery, and keeps quiet about the repeats between. */
export async function countOutcomes(
  change: Change,
  schedule: Schedule,
  outcomes: Outcomes,
): Promise<Partial<ScheduleState>> {
  const { settled, agents, link } = outcomes;
  const openTasks = schedule.openTasks.filter((id) => !settled.some((task) => task.id === id));
  const failed = settled.find(({ status }) => status === "failed");
  const title = scheduleTitle(schedule, agents);
  const data = { schedule: schedule.id };
  if (!failed) {
    const hasWorked = settled.some(({ status }) => status === "done" || status === "review");
    if (!hasWorked || schedule.failures === 0) return { openTasks };
    change.record("schedule.recovered", { data });
    change.post(
      { named: "ops" },
      notice(`✅ ${title} works again, after ${count(schedule.failures, "failure")}.`),
    );
    return { openTasks, failures: 0, lastError: null };
  }

  const failures = schedule.failures + 1;
  const counted = { openTasks, failures, lastError: `${taskLabel(failed.id)} failed.` };
  const stop = `\`pause ${scheduleLabel(schedule.id)}\` stops it.`;
  const alert = (markdown: string): void =>
    change.post({ named: "ops" }, { ...notice(markdown), ping: "wanted" });
  change.record("schedule.failed", { data: { ...data, failures } });
  if (failures === 1)
    alert(`⚠️ ${title} failed. ${link(failed)} has the cause. It runs again at its next time; ${stop}`);
  if (failures !== FAILURES_BEFORE_REPAIR || outcomes.isRepairOpen) return counted;

  const repair = openRepair(change, await outcomes.nextTaskId(), schedule, failed, agents);
  alert(
    `🔧 ${title} has failed ${failures} times in a row. I opened ${taskLabel(repair.id)} in #engineering to repair it; ${stop}`,
  );
  return { ...counted, repairTask: repair.id };
}

/** A schedule made in chat outlives its agent. Its slots count as failures, so the check-up lists it too. */
export function countOwnerless(change: Change, schedule: Schedule): Partial<ScheduleState> {
  const lastError = `${schedule.owner} is no longer in ORG.md.`;
  const next = `Schedule it for another agent, and say \`delete ${scheduleLabel(schedule.id)}\`.`;
  const markdown = `⚠️ ${scheduleTitle(schedule, [])} did not run, since ${literal(lastError)} ${next}`;
  if (schedule.lastError !== lastError)
    change.post({ named: "ops" }, { ...notice(markdown), ping: "wanted" });
  return { failures: schedule.failures + 1, lastError };
}

/** It belongs to no schedule, so its own failure opens no other. */
function openRepair(
  change: Change,
  id: number,
  schedule: Schedule,
  failed: Task,
  agents: readonly Colleague[],
): Task {
  const label = scheduleLabel(schedule.id);
  const body = [
    `The schedule ${label}, “${schedule.name}”, has failed ${FAILURES_BEFORE_REPAIR} times in a row.`,
    `Open ${taskLabel(failed.id)}, its latest run. Find the cause, and say exactly what to change.`,
  ].join(" ");
  const assignee = agents.find(({ role }) => BUILDER.test(role))?.id ?? null;
  return change.create({ id, title: `Repair schedule ${label}`, body, assignee, approved: true });
}
