export interface Clock {
  hour: number;
  minute: number;
  /** "at 3" could be either half of the day. */
  isAmbiguous: boolean;
}

export const START_OF_WORK: Clock = { hour: 9, minute: 0, isAmbiguous: false };

const NAMED_HOURS: Record<string, number> = {
  morning: 9,
  noon: 12,
  midday: 12,
  afternoon: 14,
  evening: 18,
  night: 20,
};
const PART_OF_DAY = /\b(?:in the |at )?(morning|noon|midday|afternoon|evening|night)\b/;
/** A bare number is a time only after "at" or a day's name; otherwise it belongs to a date. */
const DIGITS =
  /(?<=^| )(?:at |(?=\d\d?(?::\d\d|(?:\.\d\d)? ?[ap]m\b))|(?<=(?:day|tomorrow|morning|afternoon|evening|night) )(?=\d\d?$))(\d\d?)(?:[:.]([0-5]\d))? ?([ap]m)?(?= |$)/;
/** Without am or pm, hours from this one on are read as written. */
const EARLIEST_UNMARKED_HOUR = 8;

/** Takes the time of day out of a phrase. What is left should name a day, or be empty. */
export function splitClock(words: string): { clock: Clock | null; rest: string } {
  const [partText = "", part = ""] = PART_OF_DAY.exec(words) ?? [];
  const [digitsText = "", hours, minutes = "0", half] = DIGITS.exec(words) ?? [];
  const rest = words.replace(digitsText, "").replace(partText, "").replace(/ +/g, " ").trim();
  const namedHour = NAMED_HOURS[part];
  if (hours === undefined) {
    return { clock: namedHour === undefined ? null : { ...START_OF_WORK, hour: namedHour }, rest };
  }

  const written = Number(hours);
  if (written > (half ? 12 : 23)) return { clock: null, rest: words };
  const isMarked = half !== undefined || namedHour !== undefined;
  const isAfterNoon = half ? half === "pm" : (namedHour ?? 0) >= 12;
  const hour = isMarked && written <= 12 ? (written % 12) + (isAfterNoon ? 12 : 0) : written;
  const isAmbiguous = isMarked
    ? part === "night" && !half && (written < 6 || written === 12)
    : hours.length === 1 && written < EARLIEST_UNMARKED_HOUR;
  return { clock: { hour, minute: Number(minutes), isAmbiguous }, rest };
}
