export interface Rate {
  perMinute: number;
  burst: number;
  isPerChannel?: boolean;
}

/** A token bucket for each key, kept as the time at which it will be full again. */
export class RateLimiter {
  readonly #fullAt = new Map<string, number>();

  /** Takes a turn and returns 0, or returns the seconds until there is one. */
  secondsToWait(key: string, { perMinute, burst }: Rate): number {
    const now = Date.now();
    const turnMs = 60_000 / perMinute;
    const fullAt = Math.max(this.#fullAt.get(key) ?? now, now) + turnMs;
    const waitMs = fullAt - now - burst * turnMs;
    if (waitMs > 0) return Math.ceil(waitMs / 1000);
    this.#fullAt.set(key, fullAt);
    return 0;
  }
}
