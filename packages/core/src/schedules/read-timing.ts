import { splitClock } from "../grammar/clock.ts";
import { LIMITS } from "../limits.ts";
import { oneLine } from "../text.ts";
import type { Hours } from "../trust/rule.ts";
import { readClock } from "../trust/written-rule.ts";
import { CLOCK, CRON, rhythmOf, Unusable } from "./rhythm.ts";
import { slotsAfter } from "./slots.ts";
import { knownTimeZone, type Timing } from "./timing.ts";

/** `fault` is plain text, and names the next step. */
export type TimingReading = Timing | { fault: string } | null;

const MOST_CHARACTERS = 160;
const ZONE = /,? \(?(?:in )?([a-z_]+(?:\/[\w+-]+){1,2}|utc|gmt)(?: time)?\)?$/;
const HOURS = new RegExp(
  `,? (?:between (${CLOCK}) and |(?:from )?(${CLOCK}) ?(?:[-–—]|to|until) ?)(${CLOCK})(?= on |$)`,
);
/** Reads the whole of a phrase such as "every weekday at 9" or a cron expression. Null when it is neither. */
export function readTiming(written: string): TimingReading {
  if (written.length > MOST_CHARACTERS) return null;
  const words = oneLine(written.replaceAll("`", "")).replace(/[,.]$/, "");
  const said = words.toLowerCase().replace(/([ap])\.m\b\.?/g, "$1m");
  const [zoned = "", zone] = ZONE.exec(said) ?? [];
  const unzoned = said.slice(0, said.length - zoned.length);
  // The ranges in a cron expression are its own.
  const range = CRON.test(unzoned) ? null : HOURS.exec(unzoned);
  try {
    const rhythm = rhythmOf(range ? unzoned.replace(range[0], "") : unzoned);
    if (!rhythm) return null;
    const hours = range && hoursOf(range[1] ?? range[2] ?? "", range[3] ?? "");
    return usable({ words, ...rhythm, ...(hours && { hours }), ...(zone && { timeZone: zoneOf(zone) }) });
  } catch (error) {
    if (error instanceof Unusable) return { fault: error.message };
    throw error;
  }
}

/** A range of hours by itself, read as it would be in a timing. */
export function readActiveHours(written: string): Hours | null {
  const timing = readTiming(`hourly ${written}`);
  return timing && "cron" in timing && timing.cron.endsWith("*") && !timing.timeZone
    ? (timing.hours ?? null)
    : null;
}

const NOON = 720;
/** "5" or "5:30", but not "05:30" or "5pm". */
const EITHER_HALF = /^(?:[1-9]|1[01])(?::\d\d)?$/;

/** A time that could be either half of the day takes its half from the other: "9 to 5", "1-5pm". */
function hoursOf(start: string, end: string): Hours {
  const minuteOf = (time: string): number | null =>
    ({ noon: NOON, midnight: 0 })[time] ?? readClock(/^\d+$/.test(time) ? `${time}:00` : time);
  const [from, to] = [minuteOf(start), minuteOf(end)];
  if (from === null || to === null || from === to)
    throw new Unusable(`“${start} to ${end}” is not a range of hours. Write it like 09:00-17:00.`);
  if (EITHER_HALF.test(end) && to < from && from <= NOON) return { from, to: to + NOON };
  if (EITHER_HALF.test(start) && end.endsWith("pm") && from + NOON < to) return { from: from + NOON, to };
  if (EITHER_HALF.test(end) && splitClock(`at ${start}`).clock?.isAmbiguous)
    throw new Unusable(`“${start} to ${end}” could be morning or evening. Add am or pm.`);
  return { from, to };
}

function zoneOf(written: string): string {
  const zone = knownTimeZone(written);
  if (!zone) throw new Unusable(`“${written}” is not an IANA time zone. Write one such as Europe/Lisbon.`);
  return zone;
}

const SLOTS_CHECKED = 61;

function usable(timing: Timing): Timing {
  const slots = firstSlots(timing);
  if (slots.length === 0) throw new Unusable("That time never comes. Check its dates and hours.");
  const gaps = slots.slice(1).map((slot, index) => (slot - (slots[index] ?? 0)) / 60_000);
  if ((timing.everyMinutes ?? Math.min(...gaps)) < LIMITS.scheduleMinutes)
    throw new Unusable(
      `Nothing may recur more often than every ${LIMITS.scheduleMinutes} minutes. Give a longer interval.`,
    );
  return timing;
}

function firstSlots(timing: Timing): number[] {
  // Only a list or a step in the minutes can put two slots close together.
  const wanted = /^\d+ /.test(timing.cron) ? 1 : SLOTS_CHECKED;
  try {
    return Array.from(slotsAfter({ ...timing, timeZone: "UTC" }, new Date(0), "UTC").take(wanted), Number);
  } catch {
    throw new Unusable("A number or a name in it is out of range. Check it against the five fields of cron.");
  }
}
