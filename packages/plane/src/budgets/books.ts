import { Account, type Budget, type BudgetScope, budgetOn, calendarDay } from "@agent-os/core";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { NOW } from "../fragments.ts";

/** Some budgets as they stand, in the order they were asked for. */
export const Books = z
  .object({ now: z.coerce.date(), timeZone: z.string(), accounts: z.array(Account) })
  .transform(({ now, timeZone, accounts }) => {
    const today = calendarDay(now, timeZone);
    return { today, budgets: accounts.map((account): Budget => budgetOn(today, account)) };
  });
export type Books = z.infer<typeof Books>;

/** Selects from `company`. */
export function booksOf(scopes: BudgetScope[] | SQL): SQL {
  const wanted = Array.isArray(scopes) ? sql.param(scopes) : scopes;
  return sql`json_build_object('now', ${NOW}, 'timeZone', company.time_zone, 'accounts', agent_os.accounts(${wanted}))`;
}
