import { z } from "zod";
import { textUpTo } from "../text.ts";
import { CLASSES, covers } from "./classes.ts";
import { DAYS, type Hours, LEVELS, type Rule, SENDER } from "./rule.ts";

// Rules as people write them in front matter, and back. Every value arrives as text.

const LONGEST_VALUE = 1_000;
const word = textUpTo(LONGEST_VALUE).toLowerCase().min(1, "is empty");
const words = z
  .union(
    [z.string().transform((text) => text.split(/,| and /)), z.array(z.string())],
    "must be a word or a list",
  )
  .pipe(z.array(word).min(1, "is empty"));
const flag = word.pipe(z.stringbool("must be true or false"));

function readAs<Value>(read: (text: string) => Value | null, expected: string): z.ZodType<Value, string> {
  return z.string().transform((text, context) => {
    const value = read(text);
    if (value === null)
      context.addIssue({ code: "custom", message: `“${text.slice(0, 40)}” is not ${expected}` });
    return value as Value;
  });
}

const DAY_NAMES = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export function readDays(text: string): (typeof DAYS)[number][] | null {
  if (/^weekends?$/.test(text)) return DAYS.slice(5);
  if (/^weekdays?$/.test(text)) return DAYS.slice(0, 5);
  const ends = text.split(/\s*(?:-|–| to )\s*/).map((name) => {
    return name.length < 3 ? -1 : DAY_NAMES.findIndex((day) => `${day}s`.startsWith(name));
  });
  const [first = -1, last = first] = ends;
  if (ends.length > 2 || ends.includes(-1)) return null;
  return [...DAYS, ...DAYS].slice(first, (last < first ? last + 7 : last) + 1);
}

/** "9" could be either half of the day, so a time needs its minutes or am/pm. */
export function readClock(text: string): number | null {
  const [, hours, minutes, half] = /^(\d{1,2})(?::([0-5]\d))? ?(am|pm)?$/.exec(text) ?? [];
  if (!hours || !(minutes || half) || (half && (Number(hours) < 1 || Number(hours) > 12))) return null;
  const total =
    (half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours)) * 60 + Number(minutes ?? 0);
  return total <= 1440 ? total : null;
}

export function readHours(text: string): Hours | null {
  const [from = null, to = null, ...rest] = text
    .toLowerCase()
    .trim()
    .split(/\s*(?:-|–|—| to )\s*/)
    .map(readClock);
  return from === null || to === null || from === to || rest.length > 0 ? null : { from, to };
}

export function writeHours({ from, to }: Hours): string {
  const two = (part: number): string => String(Math.floor(part)).padStart(2, "0");
  return [from, to].map((minute) => `${two(minute / 60)}:${two(minute % 60)}`).join("-");
}

function readRate(text: string): Rule["rate"] | null {
  const [, count, per] = /^(\d{1,6}) ?(?:\/|per|an?) ?(hour|day|week)$/.exec(text) ?? [];
  return per ? { count: Number(count), per: per as "hour" | "day" | "week" } : null;
}

function readRecipient(text: string): string | null {
  if (text === SENDER || /^(?:\*|[^\s@*]+)@[^\s@*]+\.[^\s@*]+$/.test(text)) return text;
  return /^@?[a-z\d-]+(?:\.[a-z\d-]+)+$/.test(text) ? `*@${text.replace("@", "")}` : null;
}

/** A misspelt class would match nothing, and so quietly forbid nothing. */
function readClass(text: string): string | null {
  return Object.keys(CLASSES).some((name) => covers(text, name)) ? text : null;
}

const Written = z
  .strictObject({
    agent: words.optional(),
    class: words.pipe(
      z.array(readAs(readClass, `a class; use one of ${Object.keys(CLASSES).join(", ")}, or *`)),
    ),
    level: word.pipe(z.enum(LEVELS, "must be deny, ask, notify or auto")).optional(),
    days: words
      .pipe(z.array(readAs(readDays, "a day, a range such as mon-fri, weekdays or weekends")))
      .optional(),
    hours: word.pipe(readAs(readHours, "a range such as 09:00-17:00")).optional(),
    recipients: words.pipe(z.array(readAs(readRecipient, "an address, a domain or sender"))).optional(),
    rate: word.pipe(readAs(readRate, "a rate such as 10/day")).optional(),
    amount: word
      .pipe(
        readAs(
          (text) => (/^\$?\d{1,9}(\.\d{1,2})?$/.test(text) ? Number(text.replace("$", "")) : null),
          "dollars, such as $50",
        ),
      )
      .optional(),
    outside_text: flag.optional(),
    earned: flag.optional(),
  })
  .refine(
    ({ level, rate, amount }) => level || rate || amount !== undefined,
    "needs a level, a rate or an amount",
  );

const SYNONYMS: Record<string, string> = {
  agents: "agent",
  classes: "class",
  recipient: "recipients",
  day: "days",
};

/** The rule, or what is wrong with it. Nothing is skipped or guessed: a dropped condition could widen it. */
export function readRule(written: unknown): Rule | { fault: string } {
  const entries = Object.entries(z.record(z.string(), z.unknown()).safeParse(written).data ?? {});
  const keyOf = (key: string): string => key.toLowerCase().replace(/[ -]/g, "_");
  const fields = Object.fromEntries(
    entries.map(([key, value]) => [SYNONYMS[keyOf(key)] ?? keyOf(key), value]),
  );
  if (Object.keys(fields).length < entries.length) return { fault: "it has the same field twice" };
  const { data, error } = Written.safeParse(fields);
  if (!data)
    return { fault: [error.issues[0]?.path[0], error.issues[0]?.message].filter(Boolean).join(": ") };

  const { agent, class: classes, days, outside_text: outsideText, ...rest } = data;
  const agents = agent?.some((name) => ["*", "all", "everyone"].includes(name))
    ? undefined
    : agent?.map((name) => name.replaceAll(" ", "-"));
  return {
    ...rest,
    classes,
    ...(agents && { agents }),
    ...(days && { days: days.flat() }),
    ...(outsideText && { outsideText }),
  };
}

export function writeRule({
  agents,
  classes,
  hours,
  rate,
  outsideText,
  ...rest
}: Rule): Record<string, unknown> {
  const written = {
    agent: agents?.join(", "),
    class: classes.join(", "),
    ...rest,
    days: rest.days?.join(", "),
    hours: hours && writeHours(hours),
    rate: rate && `${rate.count}/${rate.per}`,
    outside_text: outsideText && "true",
    earned: rest.earned ? "true" : undefined,
    amount: rest.amount === undefined ? undefined : `$${rest.amount}`,
  };
  return Object.fromEntries(Object.entries(written).filter(([, value]) => value !== undefined));
}
