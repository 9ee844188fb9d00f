import { type SQL, sql } from "drizzle-orm";
import { NOW } from "../fragments.ts";

/**
 * The tick has been silent for long enough that Slack may have given up on a delivery.
 * A `pause` or a `cancel` could be among the missed, so no run starts until they are fetched. Selects from `company`.
 */
export const MAY_HAVE_MISSED_MESSAGES: SQL = sql`(company.workspace is not null
  and (company.catching_up or greatest(company.ticked_at, company.swept_at) < ${NOW} - interval '3 minutes'))`;
