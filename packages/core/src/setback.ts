/** Ways for a job not to finish. Any other error counts as one of its few failures. */

/** Not yet: try this job again later, with nothing counted against it. */
export class Postponed extends Error {
  readonly delayMs: number;

  constructor(reason: string, delayMs: number) {
    super(reason);
    this.delayMs = delayMs;
  }
}

/** Postponed until the orchestrator does what the message says, so `status` shows it. */
export class Withheld extends Postponed {}

/** This Worker cannot work the job, and one of a later release may. */
export class FromAnotherRelease extends Error {
  constructor(what: string) {
    super(`${what} Run \`agent-os deploy\`, so that all four Workers are of one release.`);
  }
}

/** How long such a job waits for a deploy to finish before it begins to fail. */
export const RELEASE_OVERLAP_MS = 60 * 60_000;

/** A service is down or throttling, so the job is held without using up its attempts. */
export class Outage extends Error {
  readonly retryAfterMs: number | undefined;
  /** The service may have acted before it went quiet. */
  readonly mayHaveActed: boolean;

  constructor(reason: string, options: { retryAfterMs?: number; mayHaveActed?: boolean } = {}) {
    super(reason);
    this.retryAfterMs = options.retryAfterMs;
    this.mayHaveActed = options.mayHaveActed ?? false;
  }
}

/** Trying again cannot help. The message tells the orchestrator what can. */
export class Hopeless extends Error {}

export const MAX_FAILURES = 4;

export function backoffMs(setbacks: number): number {
  return Math.min(1000 * 2 ** setbacks, 60_000);
}
