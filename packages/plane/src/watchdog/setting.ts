import { Situation } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { COLLEAGUES, NOW } from "../fragments.ts";

/** What it takes to word a notice. */
export const Setting = Situation.pick({ now: true, timeZone: true, workspace: true, agents: true });

/** Selects from `company`. */
export const SETTING: SQL = sql`${NOW} as now, time_zone as "timeZone", workspace, ${COLLEAGUES} as agents`;
