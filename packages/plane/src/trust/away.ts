import { formatTime, parseIntent } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { NOW } from "../fragments.ts";
import type { Answer, TopicExchange } from "../messages/topic.ts";
import { company } from "../schema/index.ts";
import { readPresence } from "./policy.ts";

const ABSENCES_KEPT = 20;
const OPEN_ENDED_MS = 365 * 86_400_000;

/** `when` is the words after "away", or null for "back". */
export async function setAway(
  { situation, change, session }: TopicExchange,
  when: string | null,
): Promise<Answer> {
  const { now, timeZone } = situation;
  const intent = when ? parseIntent(`defer ${when}`, { ...situation, inTaskThread: true }) : undefined;
  const [command] = intent?.type === "move" ? intent.commands : [];
  if (intent && command?.type !== "defer") {
    return {
      reply:
        intent.type === "unclear"
          ? intent.question
          : "Until when? Say it like `away until Monday`, or just `away`.",
    };
  }
  const until = command?.type === "defer" ? command.until : new Date(now.getTime() + OPEN_ENDED_MS);
  const ended = (await readPresence(session)).away.map((absence) => ({
    ...absence,
    until: new Date(Math.min(absence.until.getTime(), now.getTime())),
  }));
  const away = [...ended, ...(when === null ? [] : [{ from: now, until }])].slice(-ABSENCES_KEPT);

  change.record(when === null ? "orchestrator.back" : "orchestrator.away");
  const alongside = [
    { statement: session.update(company).set({ away }) },
    // The next tick works out each window's end afresh.
    {
      statement: sql`update agent_os.actions set due_at = ${NOW} where state = 'noticed' and shown_at is not null`,
    },
  ];
  const end = when ? `until ${formatTime(until, timeZone)}` : "until you say `back`";
  return {
    reply:
      when === null
        ? "👋 Welcome back. Undo windows are running again."
        : `🌴 Undo windows stand still ${end}.`,
    alongside,
  };
}
