import { Presence } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { queryRow, type Session } from "../database.ts";

/** The columns of `company` that make a `Presence`. */
export const PRESENCE: SQL = sql.raw(`time_zone as "timeZone", quiet_hours as "quietHours", away`);

export function readPresence(session: Session): Promise<Presence> {
  return queryRow(session, Presence, sql`select ${PRESENCE} from agent_os.company`);
}
