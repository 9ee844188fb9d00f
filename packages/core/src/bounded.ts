import { z } from "zod";

const YEARS = "is not between the years 1000 and 9999; check it";

/** Outside these years, JavaScript and Postgres do not read each other's times. */
export const StorableTime = z
  .date(YEARS)
  .min(new Date("1000-01-01"), YEARS)
  .max(new Date("9999-12-31T23:59:59.999Z"), YEARS);

/** Counts first. Zod alone would check every item before that, and keep each one's faults. */
export function listUpTo<Item extends z.ZodType>(
  most: number,
  list: z.ZodArray<Item>,
  advice: string,
): z.ZodType<z.output<Item>[]> {
  return z.preprocess((given, context) => {
    if (Array.isArray(given) && given.length > most) context.addIssue(`has over ${most}; ${advice}`);
    return given;
  }, list.max(most));
}
