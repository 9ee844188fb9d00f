import {
  codeBlock,
  literal,
  nextFiring,
  obstacleTo,
  type ScheduleVerb,
  scheduleLabel,
  scheduleTitle,
  section,
  taskLabel,
} from "@agent-os/core";
import { sql } from "drizzle-orm";
import type { Answer, TopicExchange } from "../messages/topic.ts";
import { startDuty } from "./fire.ts";
import { type Entry, readRegistry, updating } from "./registry.ts";

/** `which` is a schedule's number, or words from its name. */
export async function manageSchedule(
  exchange: TopicExchange,
  verb: ScheduleVerb,
  which: number | string,
): Promise<Answer> {
  const where = typeof which === "number" ? sql`id = ${which}` : sql`strpos(lower(name), ${which}) > 0`;
  const { entries, agents } = await readRegistry(exchange.session, where);
  const [entry, another] = entries;
  if (!entry) {
    const name = typeof which === "number" ? scheduleLabel(which) : `schedule called “${literal(which)}”`;
    return { reply: `There is no ${name}. Say \`schedules\` for the list.` };
  }
  if (!another) return ACTS[verb](exchange, entry, scheduleTitle(entry.schedule, agents));
  const titles = entries.map(({ schedule }) => scheduleTitle(schedule, agents));
  return {
    reply: section(`Which one? Say it like \`${verb} ${scheduleLabel(entry.schedule.id)}\`.`, titles) || "",
  };
}

type Act = (exchange: TopicExchange, entry: Entry, title: string) => Answer | Promise<Answer>;

const pause: Act = ({ change, message }, { schedule }, title) => {
  const reply = `⏸️ ${title} is paused. Say \`resume ${scheduleLabel(schedule.id)}\` to go on.`;
  change.record("schedule.paused", { data: { schedule: schedule.id } });
  return { reply, alongside: [updating([[schedule, { paused: true, lastWordAt: message.saidAt }]])] };
};

const resume: Act = ({ change, situation, message }, { schedule }, title) => {
  if (!schedule.paused) return { reply: `${title} is not paused.` };
  if (schedule.lastWordAt && schedule.lastWordAt > message.saidAt)
    return {
      reply:
        "That reached me after a later `pause`, so I did not act on it. Say it again if it still stands.",
    };
  change.record("schedule.resumed", { data: { schedule: schedule.id } });
  return {
    reply: `▶️ ${title} next runs ${nextFiring(schedule, situation)}.`,
    // What it missed while paused was meant to be missed.
    alongside: [updating([[schedule, { paused: false, firedThrough: situation.now, nextAt: null }]])],
  };
};

const run: Act = async ({ session, change, message }, { schedule, standing }, title) => {
  const obstacle = obstacleTo(schedule, standing);
  if (obstacle)
    return { reply: `${title} did not start: ${literal(obstacle)}. Settle that, and say it again.` };
  const started = await startDuty(session, change, schedule);
  if (schedule.duty.type === "report")
    return { reply: `👍 ${title} is on its way to #ops, if it has anything to say.` };
  if (started.length === 0) return { reply: `${title} has nothing to do, or is already under way.` };
  // Someone is waiting for these, so they show their cards and cannot end in silence.
  for (const task of started) {
    change.update(task, "task.addressed", { lastWordAt: message.saidAt });
    change.enqueue({ kind: "thread", task: task.id });
  }
  const ids = started.map(({ id }) => id);
  return {
    reply: `👍 Started ${ids.map(taskLabel).join(", ")} in #engineering, for ${title}.`,
    alongside: [updating([[schedule, { openTasks: [...schedule.openTasks, ...ids] }]])],
  };
};

const remove: Act = async (exchange, entry, title) => {
  const { id, declaredIn, name, duty, owner, timing } = entry.schedule;
  if (declaredIn) {
    const how =
      duty.type === "report" || duty.type === "chore"
        ? `add \`- ${name}: off\` under Schedules in`
        : "remove it from";
    return {
      ...(await pause(exchange, entry, title)),
      reply: `⏸️ I paused ${title}. To delete it, ${how} ${literal(declaredIn)}.`,
    };
  }
  exchange.change.record("schedule.deleted", { data: { schedule: id }, text: { title: name } });
  // A word from its name is enough to delete it, and its text is kept nowhere else.
  const words = `${timing.words}, ${owner}: ${duty.type === "task" ? duty.text : name}`;
  return {
    reply: `🗑️ Deleted ${title}. To bring it back, say:\n\n${codeBlock(words)}`,
    alongside: [{ statement: sql`delete from agent_os.schedules where id = ${id}` }],
  };
};

const ACTS: Record<ScheduleVerb, Act> = { pause, resume, run, delete: remove };
