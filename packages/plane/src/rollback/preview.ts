import {
  changesAnything,
  describePreview,
  describeSelection,
  HOLD_MINUTES,
  interruptRuns,
  MOST_EVENTS,
  makePlan,
  numbered,
  ROLLBACK_USAGE,
  type Rollback,
  type RollbackCommand,
  type Selection,
  taskLabel,
} from "@agent-os/core";
import { eq } from "drizzle-orm";
import type { Answer, TopicExchange } from "../messages/topic.ts";
import { rollbacks } from "../schema/index.ts";
import { readEvidence } from "./evidence.ts";
import { advancing, HELD_JOBS } from "./writes.ts";

export const TOO_LARGE = `That is more than ${MOST_EVENTS.toLocaleString("en")} events. Give a shorter time, or roll back one agent at a time.`;

/** Shows what a rollback would do, and holds its tasks. It takes the place of any earlier preview. */
export async function preview(exchange: TopicExchange, selection: Selection): Promise<Answer> {
  const { message, situation, lookups, change, session } = exchange;
  if (selection.task && !(await lookups.task(selection.task)))
    return { reply: `There is no ${taskLabel(selection.task)}. Say \`status\` to see the open tasks.` };
  const evidence = await readEvidence(session, selection);
  if (evidence.isTooLarge) return { reply: TOO_LARGE };
  const plan = makePlan(selection, evidence, situation);
  const reply = describePreview(selection, plan, situation);
  const dropping = {
    statement: session.update(rollbacks).set({ state: "dropped" }).where(eq(rollbacks.state, "previewed")),
    frees: HELD_JOBS,
  };
  const isEmpty = !plan.items.some(changesAnything);

  const id = crypto.randomUUID();
  const row = {
    id,
    actor: message.actor,
    saidAt: message.saidAt,
    askedIn: situation.task?.id ?? null,
    // Even an empty one is kept, so that `rollback everything` can widen it.
    state: "previewed" as const,
    selection,
    items: isEmpty ? [] : plan.items,
    held: isEmpty ? [] : plan.items.map(({ task }) => task),
    heldUntil: new Date(situation.now.getTime() + HOLD_MINUTES * 60_000),
  };
  const alongside = [dropping, { statement: session.insert(rollbacks).values(row) }];
  if (isEmpty) return { reply, alongside };

  interruptRuns(change, plan.items, evidence);
  const title = describeSelection(selection, situation);
  change.record("rollback.previewed", { data: { rollback: id }, text: { title } });
  const buttons = [
    { label: "Confirm", primary: true, press: { text: "confirm rollback", preview: id } },
    { label: "Cancel", press: { text: "cancel rollback", preview: id } },
  ];
  return { reply, buttons, alongside };
}

/** A narrower or wider plan may differ in more than the named lines, so it gets a preview of its own. */
export async function amend(
  exchange: TopicExchange,
  open: Rollback | null,
  { numbers, tasks, everything }: RollbackCommand & { type: "amend" },
): Promise<Answer> {
  if (open?.state !== "previewed") return { reply: `No rollback is waiting. ${ROLLBACK_USAGE}` };
  const lines = numbered(open.items).map(({ task }) => task);
  const stray = numbers.find((number) => number > lines.length);
  if (stray)
    return { reply: `The preview has no line ${stray}. Give its number, or a task, as in \`except T-42\`.` };
  const absent = tasks.find((id) => !open.items.some(({ task }) => task === id));
  if (absent) return { reply: `${taskLabel(absent)} is not in this rollback. Say \`confirm\` to go on.` };

  const { selection } = open;
  const named = lines.filter((_, index) => numbers.includes(index + 1));
  const except = [...new Set([...selection.except, ...named, ...tasks])];
  return preview(exchange, { ...selection, except, ...(everything && { everything, agent: null }) });
}

export function cancel({ change, session }: TopicExchange, open: Rollback | null): Answer {
  if (open?.state === "applied")
    return { reply: "That rollback is done. Say `undo rollback` to take it back." };
  if (open?.state !== "previewed") return { reply: "No rollback is waiting, so no task is held for one." };
  change.record("rollback.dropped", { data: { rollback: open.id } });
  const dropping = { ...advancing(session, open, { state: "dropped" }), frees: HELD_JOBS };
  return { reply: "👌 Nothing was rolled back, and work goes on.", alongside: [dropping] };
}
