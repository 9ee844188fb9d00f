import {
  isSameSchedule,
  isWithinEarshot,
  LIMITS,
  nextFiring,
  obstacleTo,
  parseScheduleCommand,
  planForTask,
  type Recurrence,
  type Schedule,
  SchedulePlan,
  scheduleLabel,
  scheduleList,
  schedulePreview,
} from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow } from "../database.ts";
import type { Answer, Topic, TopicExchange } from "../messages/topic.ts";
import { scheduleDrafts } from "../schema/index.ts";
import { manageSchedule } from "./manage.ts";
import { readRegistry, saving } from "./registry.ts";

export const schedulesTopic: Topic = (exchange) => {
  const { message, situation } = exchange;
  const command = parseScheduleCommand(message.text, situation.agents, situation.task !== null);
  if (!command || !isWithinEarshot(exchange)) return null;
  switch (command.type) {
    case "list":
      return listSchedules(exchange);
    case "make":
      return preview(exchange, command);
    case "answer":
      return message.preview ? answerDraft(exchange, message.preview, command.isYes) : null;
    default:
      return manageSchedule(exchange, command.type, command.schedule);
  }
};

async function listSchedules({ session, situation }: TopicExchange): Promise<Answer> {
  const { entries } = await readRegistry(session, sql`true`);
  const listed = entries.map(({ schedule, standing }) => ({
    schedule,
    obstacle: obstacleTo(schedule, standing),
  }));
  return { reply: scheduleList(listed, situation) };
}

async function preview(exchange: TopicExchange, recurrence: Recurrence): Promise<Answer> {
  if ("question" in recurrence) return { reply: recurrence.question };
  const plan = planForTask(recurrence.agent, recurrence.text, recurrence.timing, null);
  const { replaced, refusal } = await placeFor(exchange, plan);
  if (refusal) return { reply: refusal };
  const id = crypto.randomUUID();
  return {
    reply: schedulePreview(plan, replaced, exchange.situation),
    buttons: [
      { label: "Save", primary: true, press: { text: "schedule save", preview: id } },
      { label: "Cancel", press: { text: "schedule discard", preview: id } },
    ],
    alongside: [{ statement: exchange.session.insert(scheduleDrafts).values({ id, plan }) }],
  };
}

async function answerDraft(exchange: TopicExchange, id: string, isYes: boolean): Promise<Answer> {
  const { session, situation, change } = exchange;
  const statement = sql`select (select plan from agent_os.schedule_drafts where id = ${id}) as plan`;
  const { plan } = await queryRow(session, z.object({ plan: SchedulePlan.nullable() }), statement);
  if (!plan) return { reply: "That preview is no longer open. `schedules` shows what is saved." };
  const spending = {
    statement: sql`delete from agent_os.schedule_drafts where id = ${id} returning id`,
    orRefuse: "stale task",
  } as const;
  const refusal = isYes ? (await placeFor(exchange, plan)).refusal : "Dropped. Nothing is scheduled.";
  if (refusal) return { reply: refusal, alongside: [spending] };

  change.record("schedule.saved", {
    data: { owner: plan.owner },
    text: { title: plan.name, body: plan.timing.words },
  });
  return {
    reply: `🗓️ Saved. It first runs ${nextFiring(plan, situation)}. \`schedules\` lists it.`,
    alongside: [spending, { statement: saving([plan], situation.timeZone) }],
  };
}

async function placeFor(
  { session }: TopicExchange,
  plan: SchedulePlan,
): Promise<{ replaced: Schedule | undefined; refusal: string | null }> {
  const { entries } = await readRegistry(session, sql`owner = ${plan.owner}`);
  const replaced = entries.map(({ schedule }) => schedule).find((schedule) => isSameSchedule(schedule, plan));
  if (replaced?.declaredIn)
    return {
      replaced,
      refusal: `That is ${scheduleLabel(replaced.id)}, which ${replaced.declaredIn} declares. Change it there.`,
    };
  const isFull = !replaced && entries.length >= LIMITS.schedulesPerAgent;
  return {
    replaced,
    refusal: isFull
      ? `An agent may have ${LIMITS.schedulesPerAgent} schedules. Delete one first; \`schedules\` lists them.`
      : null,
  };
}
