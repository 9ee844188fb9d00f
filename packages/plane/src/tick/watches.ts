import { budgetWatch } from "../budgets/holds.ts";
import { abandonedRunWatch } from "../runs/abandoned.ts";
import { timerWatch } from "./timers.ts";
import type { Watch } from "./watch.ts";

/** Attended to in this order. */
export const WATCHES: Watch[] = [budgetWatch, abandonedRunWatch, timerWatch];
