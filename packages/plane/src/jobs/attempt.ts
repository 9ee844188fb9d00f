import { errorMessage, Hopeless, MAX_FAILURES, Outage, Postponed } from "@agent-os/core";
import type { Lease } from "./lease.ts";

/** What was done, or why it never will be. A setback that is worth another try is thrown on. */
export async function attempt<Done>(lease: Lease, act: () => Promise<Done>): Promise<Done | string> {
  try {
    return await act();
  } catch (error) {
    const isHeld = error instanceof Outage || error instanceof Postponed;
    if (error instanceof Hopeless || (!isHeld && lease.failures + 1 >= MAX_FAILURES))
      return errorMessage(error);
    throw error;
  }
}
