import { splitClock } from "../grammar/clock.ts";
import { oneLine } from "../text.ts";
import { DAYS } from "../trust/rule.ts";
import { readDays } from "../trust/written-rule.ts";
import { MINUTES_IN_A_DAY, type Timing } from "./timing.ts";

type Rhythm = Pick<Timing, "cron" | "everyMinutes" | "stride" | "isUntimed">;

/** Words that plainly mean a timing, and cannot be used as one. */
export class Unusable extends Error {}

export const CLOCK = String.raw`(?:\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?|noon|midnight)`;
const TIMES = new RegExp(
  `(?:\\bat |(?<=days? )(?=\\d))(${CLOCK}(?:(?:, and |, ?| and )${CLOCK}){0,11})(?= |$)`,
);
export const CRON = /^(?:cron )?((?:[\d*][\d*,/-]* ){2}[\w*,/-]+ [\w*,/-]+ [\w*,/#-]+)$/;
const INTERVAL =
  /^every (\d{1,4}|other)? ?(?:(m|mins?|minutes?)|(h|hrs?|hours?)|(d|days?)|(w|weeks?))\b(.*)$/;
const ORDINALS = ["first", "second", "third", "fourth"];
const SHORTHAND: [RegExp, string][] = [
  [/^(?:each|once an?|once per) /, "every "],
  [/^hourly/, "every hour"],
  [/^daily/, "every day"],
  [/^nightly/, "every night"],
  [/^weekly/, "every week"],
  [/^monthly/, "every month"],
  [/^(?:fortnightly|every fortnight)/, "every 2 weeks"],
  [/^every half(?: an)?[ -]hour/, "every 30 minutes"],
  [/^every other (?!day|week\b|hour)/, "every 2 weeks on "],
  [/^every (?:work|working|business) ?day/, "every weekday"],
  [/^(?:on )?(?=(?:weekday|weekend|[a-z]+day)s\b)/, "every "],
  [/^(?:every |on )?(?:the )?(.+?) of (?:every|each|the) month/, "every month on $1"],
];
const NUMBERS: Record<string, string> = { two: "2", three: "3", four: "4", five: "5", six: "6", ten: "10" };

/** The days and times in a lower-case phrase, as a cron expression. */
export function rhythmOf(phrase: string): Rhythm | null {
  const cron = CRON.exec(phrase)?.[1];
  if (cron) return { cron: cron.toUpperCase() };
  const said = SHORTHAND.reduce((words, [short, long]) => words.replace(short, long), phrase).replace(
    /^every (\w+) (?=min|hour|day|week)/,
    (all, word) => (NUMBERS[word] ? `every ${NUMBERS[word]} ` : all),
  );
  const [isInterval, amount = "1", minutes, hours, days, , rest = ""] = INTERVAL.exec(said) ?? [];
  if (!isInterval) return said.startsWith("every ") ? onCalendar(said.slice("every ".length)) : null;
  const count = amount === "other" ? 2 : Number(amount);
  if (count === 0) throw new Unusable("An interval cannot be zero. Give a longer one.");
  if (minutes || hours) return throughTheDay(count * (hours ? 60 : 1), rest.trim());
  const rhythm = onCalendar(rest.trim().replace(/^(?=\d)/, "at "), days ? "*" : "MON");
  return rhythm && count > 1 ? { ...rhythm, stride: { count, days: days ? 1 : 7 } } : rhythm;
}

function throughTheDay(everyMinutes: number, rest: string): Rhythm | null {
  const weekdays = rest ? weekdaysOf(rest) : "*";
  if (!weekdays) return null;
  if (everyMinutes < MINUTES_IN_A_DAY) return { cron: `0 0 * * ${weekdays}`, everyMinutes };
  if (everyMinutes % MINUTES_IN_A_DAY !== 0)
    throw new Unusable("Past 24 hours, an interval must be whole days. Say it like “every 2 days at 9”.");
  return rhythmOf(`every ${everyMinutes / MINUTES_IN_A_DAY} days ${rest}`.trim());
}

/** Days and times, as in "monday and thursday at 2pm", "morning" or "month on the 1st". */
function onCalendar(phrase: string, usualDays = "*"): Rhythm | null {
  const [, part = ""] = /\b(morning|afternoon|evening|night)s?\b/.exec(phrase) ?? [];
  const [listed = "", times = ""] = TIMES.exec(phrase) ?? [];
  const days = oneLine(
    phrase.replace(listed, "").replace(/\b(?:in the |at )?(?:morning|afternoon|evening|night)s?\b/, ""),
  );
  const monthly = /^month(?: on (?:the )?(.+))?$/.exec(days);
  const weekdays = days ? weekdaysOf(days) : usualDays;
  const dates = monthly ? datesOf(monthly[1] ?? "1") : weekdays && `* * ${weekdays}`;
  if (!dates) return null;

  const clocks = times.split(/, and |, ?| and /).map((time) => clockOf(time, part));
  const [minute, another] = new Set(clocks.map((clock) => clock % 60));
  if (another !== undefined)
    throw new Unusable("Times in one schedule must share their minutes. Make a schedule for each.");
  const hours = new Set(clocks.map((clock) => Math.floor(clock / 60)));
  return { cron: `${minute} ${[...hours].join()} ${dates}`, ...(!part && !times && { isUntimed: true }) };
}

/** Minutes after midnight. With no time and no part of the day, work starts at nine. */
function clockOf(time: string, part: string): number {
  if (time === "midnight") return 0;
  const { clock, rest } = splitClock(`${part} ${time && `at ${time}`}`.trim());
  if (rest) throw new Unusable(`“${time}” is not a time of day. Write it like 09:30 or 5pm.`);
  if (clock?.isAmbiguous) throw new Unusable(`“${time}” could be morning or evening. Add am or pm.`);
  return (clock?.hour ?? 9) * 60 + (clock?.minute ?? 0);
}

function weekdaysOf(words: string): string | null {
  const named = words
    .replace(/^(?:on|every) /, "")
    .split(/, and |, ?| and | & /)
    .map(readDays);
  if (named.includes(null)) return null;
  return DAYS.filter((day) => named.flat().includes(day))
    .join()
    .toUpperCase();
}

/** The last three fields of a cron expression, for "1st and 15th", "last day" or "first monday". */
function datesOf(words: string): string | null {
  if (/^last(?: day)?$/.test(words)) return "L * *";
  const [, ordinal = "", day = ""] = /^(\w+) ([a-z]{3,6}day)$/.exec(words) ?? [];
  const [weekday, more] = readDays(day) ?? [];
  const nth = ordinal === "last" ? "L" : ORDINALS.indexOf(ordinal) + 1;
  if (weekday && !more && nth) return `* * ${weekday.toUpperCase()}#${nth}`;
  const dates = words
    .replace(/^first/, "1")
    .replace(/ day$/, "")
    .split(/, ?| and (?:the )?/);
  if (!dates.every((date) => /^\d\d?(?:st|nd|rd|th)?$/.test(date))) return null;
  return `${dates.map((date) => Number.parseInt(date, 10)).join()} * *`;
}
