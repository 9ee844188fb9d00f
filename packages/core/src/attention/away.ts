import type { Situation } from "../commands/situation.ts";
import { parseIntent } from "../grammar/parse-intent.ts";
import type { When } from "../grammar/when.ts";
import { formatTime, paragraphs, section } from "../text.ts";
import type { Presence } from "../trust/presence.ts";
import { headline } from "./draw-inbox.ts";
import { type Inbox, itemsOf } from "./inbox.ts";

const ABSENCES_KEPT = 20;
const OPEN_ENDED_MS = 365 * 86_400_000;
const ITEMS_SHOWN = 8;
/** "tomorrow" and "for next week" say when they are gone, and not when they are back. */
const AN_END =
  /^(?:until|till?|to|back) |^for (?!the |this |next |[a-z]+day$|tomorrow|tonight)|^\d+ ?[a-z]+$/;

/** Reads the words after "away" as a deferral's. With none, it lasts until `back`. */
export function awayUntil(words: string, situation: Situation): When {
  if (!words) return { until: new Date(situation.now.getTime() + OPEN_ENDED_MS) };
  const end = words.replace(
    /^(?:for |over )?(?:the|this) weekend$|^(?:for )?(?:this|the rest of the) week$/,
    "until monday",
  );
  const isAnEnd = AN_END.test(end);
  const intent = parseIntent(`defer ${end.replace(/^back /, "")}`, { ...situation, inTaskThread: true });
  const [command] = intent.type === "move" ? intent.commands : [];
  if (isAnEnd && command?.type === "defer") return command;
  const usage = "Until when? Say it like `away until Monday` or `away for 3 days`, or just `away`.";
  return { question: intent.type === "unclear" ? intent.question : usage };
}

/** Ends any absence now, and starts another if `until` is given. */
export function leave(away: Presence["away"], now: Date, until: Date | null): Presence["away"] {
  const ended = away.map((absence) => ({ ...absence, until: absence.until < now ? absence.until : now }));
  return [...ended, ...(until ? [{ from: now, until }] : [])].slice(-ABSENCES_KEPT);
}

export function awayReceipt(inbox: Inbox, until: Date | null): string {
  const end = until ? `until ${formatTime(until, inbox.timeZone)}` : "until you say `back`";
  const waiting = itemsOf(inbox).map((item) => headline(item, inbox));
  return paragraphs(
    `🌴 **Away ${end}.**`,
    waiting.length > 0
      ? section("**These will wait for you**", waiting, ITEMS_SHOWN)
      : "Nothing waits for you now.",
    [
      "- Approved work goes on. New results, questions and proposals wait, with no ping.",
      "- No request expires, and undo windows stand still.",
      "- P1 tasks, a stopped budget and security flags still ping.",
    ].join("\n"),
    `You get one catch-up ${until ? "then, or sooner if you say `back`" : "when you are back"}.`,
  );
}
