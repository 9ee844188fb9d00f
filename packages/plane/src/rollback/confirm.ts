import {
  applyItems,
  changesAnything,
  describeApplied,
  HOLD_MINUTES,
  heldIn,
  isAsShown,
  makePlan,
  type PlanItem,
  ROLLBACK_USAGE,
  type Rollback,
} from "@agent-os/core";
import type { Answer, TopicExchange } from "../messages/topic.ts";
import { demote } from "../trust/standing.ts";
import { readEvidence } from "./evidence.ts";
import { TOO_LARGE } from "./preview.ts";
import { advancing, HELD_JOBS, movingMemories, settingRetracted, withdrawingPosts } from "./writes.ts";

const NOT_OPEN = {
  applied: "That rollback is already done. `undo rollback` brings it back.",
  undone: "That rollback was done and then undone. Ask for a new one.",
  dropped: "That preview was cancelled or replaced, so nothing was done. Ask for a new one.",
};

/**
 * Plans again, and applies each item that is still exactly as it was shown. All of it is one commit,
 * so there is no halfway: what must be undone outside is queued in that commit too.
 */
export async function confirm(exchange: TopicExchange, shown: Rollback | null): Promise<Answer> {
  const { message, situation, change, session } = exchange;
  if (shown && shown.state !== "previewed") return { reply: NOT_OPEN[shown.state] };
  if (!shown?.items.length) return { reply: `No rollback is waiting. ${ROLLBACK_USAGE}` };
  if (shown.heldUntil <= situation.now)
    return {
      reply: `That preview lapsed after ${HOLD_MINUTES} minutes, and work went on. Ask for a new one.`,
    };

  const evidence = await readEvidence(session, shown.selection);
  if (evidence.isTooLarge) return { reply: TOO_LARGE };
  const fresh = new Map(
    makePlan(shown.selection, evidence, situation).items.map((item) => [item.task, item]),
  );
  const items: PlanItem[] = [];
  const changed: PlanItem[] = [];
  for (const item of shown.items) {
    const current = fresh.get(item.task);
    if (current && isAsShown(item, current)) items.push(current);
    else changed.push(item);
  }
  const reply = describeApplied(items, changed);
  if (!items.some(changesAnything))
    return { reply, alongside: [{ ...advancing(session, shown, { state: "dropped" }), frees: HELD_JOBS }] };

  const { id } = shown;
  const { saidAt } = message;
  const memories = items.flatMap((item) => item.memories);
  applyItems({ change, rollback: id, saidAt, tasks: evidence.tasks }, items);
  change.record("rollback.applied", { data: { rollback: id, memories } });
  const alongside = [
    { ...advancing(session, shown, { state: "applied", items, saidAt }), frees: HELD_JOBS },
    ...movingMemories(memories),
    settingRetracted(items, true),
    withdrawingPosts(items),
  ];
  await demote(
    session,
    change,
    items.flatMap(({ grants }) => grants),
  );
  const resume = heldIn(items) > 0 ? [{ label: "Resume all", press: { text: "resume rollback" } }] : [];
  const buttons = [...resume, { label: "Undo", press: { text: "undo rollback", preview: id } }];
  return { reply, buttons, alongside };
}
