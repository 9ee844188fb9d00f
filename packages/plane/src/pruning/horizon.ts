import { type SQL, sql } from "drizzle-orm";

/** Keys of messages this old have been pruned, so it cannot be told from a repeat. Selects from `company`. */
export function isPastTelling(saidAt: Date): SQL {
  return sql`coalesce(${saidAt} <= company.pruned_through, false)`;
}
