import { awayReceipt, awayUntil, isAway, leave, reachableAt, WELCOME_BACK } from "@agent-os/core";
import { sql } from "drizzle-orm";
import type { Write } from "../commit.ts";
import { NOW } from "../fragments.ts";
import type { Answer, TopicExchange } from "../messages/topic.ts";
import { calls, company } from "../schema/index.ts";
import { readInbox } from "./inbox.ts";
import { replyWithInbox } from "./reply.ts";

/** The next tick works out each window's end afresh. */
const RESTARTING_WINDOWS: Write = {
  statement: sql`update agent_os.actions set due_at = ${NOW} where state = 'noticed' and shown_at is not null`,
};

/** `when` is the words after "away". */
export async function goAway(exchange: TopicExchange, when: string): Promise<Answer> {
  const { message, situation, change, session } = exchange;
  const { now } = situation;
  const end = awayUntil(when, situation);
  if ("question" in end) return { reply: end.question };
  const inbox = await readInbox(session);
  const away = leave(inbox.away, now, end.until);
  const owedAt = reachableAt(now, { ...inbox, away });
  const absence = { key: `away:${message.key}`, kind: "absence", at: now, pinged: false, owedAt } as const;

  change.record("orchestrator.away");
  return {
    reply: awayReceipt(inbox, when ? end.until : null),
    alongside: [
      { statement: session.update(company).set({ away }) },
      { statement: session.insert(calls).values(absence).onConflictDoNothing() },
      RESTARTING_WINDOWS,
    ],
  };
}

/** The reply is the catch-up. It may also be an absence that has just run out, and whose tick is still to come. */
export async function comeBack(exchange: TopicExchange): Promise<Answer> {
  const { situation, change, session } = exchange;
  const inbox = await readInbox(session);
  if (!isAway(situation.now, inbox) && !inbox.calls.some(({ kind }) => kind === "absence"))
    return { reply: "You are not marked as away. `inbox` shows what waits for you." };

  change.record("orchestrator.back");
  const answer = replyWithInbox(exchange, inbox, { heading: WELCOME_BACK, endsAbsence: true });
  const ending = session.update(company).set({ away: leave(inbox.away, situation.now, null) });
  return { ...answer, alongside: [...(answer.alongside ?? []), { statement: ending }, RESTARTING_WINDOWS] };
}
