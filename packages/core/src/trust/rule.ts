import { z } from "zod";

/** From loosest to strictest. */
export const LEVELS = ["auto", "notify", "ask", "deny"] as const;
export const Level = z.enum(LEVELS);
export type Level = z.infer<typeof Level>;

export function isStricter(a: Level, b: Level): boolean {
  return LEVELS.indexOf(a) > LEVELS.indexOf(b);
}

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
export const PERIOD_MS = { hour: 3_600_000, day: 86_400_000, week: 604_800_000 } as const;

/** Minutes after midnight. The end is not included, and may be on the next day. */
export const Hours = z.object({ from: z.int(), to: z.int() });
export type Hours = z.infer<typeof Hours>;

/** In `recipients`: whoever wrote the outside text that the task is about. */
export const SENDER = "sender";

/** One entry under `rules:` in a decision. A condition that is left out always holds. */
export const Rule = z.object({
  agents: z.array(z.string()).optional(),
  /** Such as `email.send`, `email.*` or `*`. */
  classes: z.array(z.string()),
  level: Level.optional(),
  days: z.array(z.enum(DAYS)).optional(),
  hours: Hours.optional(),
  /** Addresses, `*@domain` or SENDER. */
  recipients: z.array(z.string()).optional(),
  /** Past either limit, the action is refused. */
  rate: z.object({ count: z.int(), per: z.enum(["hour", "day", "week"]) }).optional(),
  amount: z.number().optional(),
  /** It holds even for work that has read outside text. */
  outsideText: z.boolean().optional(),
  /** The plane wrote it, as a promotion or a demotion, and may supersede it with the next. */
  earned: z.boolean().optional(),
});
export type Rule = z.infer<typeof Rule>;

/** A decision's rules, with what it takes to cite it. */
export const Source = z.object({ path: z.string().nullable(), title: z.string(), rules: z.array(Rule) });
export type Source = z.infer<typeof Source>;

export function isWithin({ from, to }: Hours, minute: number): boolean {
  return from < to ? minute >= from && minute < to : minute >= from || minute < to;
}

const CLOCKS = new Map<string, Intl.DateTimeFormat>();

export function localTime(at: Date, timeZone: string): { day: (typeof DAYS)[number]; minute: number } {
  const fields = {
    weekday: "short",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZone,
  } as const;
  const clock = CLOCKS.get(timeZone) ?? new Intl.DateTimeFormat("en-US", fields);
  CLOCKS.set(timeZone, clock);
  const [day = "", hour, minute] = clock.format(at).toLowerCase().split(/\W+/);
  return { day: z.enum(DAYS).parse(day), minute: Number(hour) * 60 + Number(minute) };
}
