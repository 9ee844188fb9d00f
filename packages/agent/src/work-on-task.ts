import { Hopeless, notice, Outage, Postponed } from "@agent-os/core";
import { type Assignment, openingStep, turnStep } from "@agent-os/plane";
import { latestSharedCopy } from "./context/new-run.ts";
import type { Model } from "./model.ts";
import { nextRequest } from "./run.ts";
import { open, takeTurn } from "./steps.ts";
import type { Embed } from "./tools/tool.ts";

const WAIT_MS = 500;
/** A blip is not worth a message. */
const OUTAGES_BEFORE_NOTICE = 3;
/** About six hours at the longest backoff. */
const OUTAGES_BEFORE_GIVING_UP = 360;

/** The model loop. Every turn is a checkpoint, so a crash or a deploy repeats at most one call. */
export async function workOnTask(
  assignment: Assignment,
  model: Model,
  shouldYield: () => boolean,
  embed?: Embed,
): Promise<void> {
  const { work, lease } = assignment;
  const copy = latestSharedCopy();
  let step = await openingStep(assignment, copy, (state, tools) => open(work.agent, state, tools, copy));
  let outages = lease.outages;

  while (step.run && step.next === "continue") {
    if (shouldYield()) throw new Postponed("The run goes on in the lane's next alarm.", 0);
    const { run } = step;
    const { request, timeoutMs } = nextRequest(run);
    const reply = await model(request, timeoutMs);
    const setback = reply.stop === "interrupted" ? reply.setback : undefined;

    step = await turnStep(assignment, run, async (state, tools) => {
      const taken = await takeTurn(run, reply, state, tools, embed);
      if (setback instanceof Outage && outages + 1 === OUTAGES_BEFORE_NOTICE && taken.next !== "stop") {
        taken.change.post(
          { task: work.task },
          notice(`⏳ ${setback.message} I will keep trying; nothing is lost.`),
        );
      }
      return taken;
    });
    if (setback && step.next !== "stop") {
      const isEndless = setback instanceof Outage && outages >= OUTAGES_BEFORE_GIVING_UP;
      throw isEndless ? new Hopeless(`${setback.message} It has been for hours.`) : setback;
    }
    outages = 0;
  }
  if (step.next === "wait")
    throw new Postponed("The agent is paused, or missed messages are being fetched.", WAIT_MS);
}
