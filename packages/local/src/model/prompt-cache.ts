import { LRUCache } from "lru-cache";
import { InvalidRequest } from "./api-error.ts";
import { endOf, type Position } from "./prefix.ts";
import type { CacheControl, ModelRequest } from "./request.ts";

export interface InputUsage {
  input_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
}

export interface Breakpoint {
  index: number;
  ttl: NonNullable<CacheControl["ttl"]>;
}

const MAX_BREAKPOINTS = 4;
const LOOK_BACK_BLOCKS = 20;
const MIN_CACHED_TOKENS = 512;
const PREFIXES_KEPT = 10_000;
const TTL_MS = { "5m": 5 * 60_000, "1h": 60 * 60_000 };

/** A `cache_control` on the request itself marks the last block, and uses up one of the four. */
export function breakpointsIn(request: ModelRequest, positions: Position[]): Breakpoint[] {
  const breakpoints = positions.flatMap(({ breakpoint }, index) => {
    const control = breakpoint ?? (index === positions.length - 1 ? request.cache_control : null);
    return control ? [{ index, ttl: control.ttl ?? "5m" }] : [];
  });
  if (breakpoints.length <= MAX_BREAKPOINTS) return breakpoints;
  throw new InvalidRequest(
    `A maximum of ${MAX_BREAKPOINTS} blocks with cache_control may be provided. Found ${breakpoints.length}.`,
  );
}

/** Bills a prompt as Anthropic's cache would. It keeps digests only. */
export class PromptCache {
  readonly #prefixes = new LRUCache<string, true>({ max: PREFIXES_KEPT, updateAgeOnGet: true });

  bill(model: string, positions: Position[], breakpoints: Breakpoint[]): InputUsage {
    const keyOf = ({ after }: Position): string => `${model} ${after.digest}`;
    const hits = breakpoints.map(({ index }) => {
      const nearby = positions.slice(Math.max(0, index + 1 - LOOK_BACK_BLOCKS), index + 1);
      return nearby.findLast((position) => this.#prefixes.get(keyOf(position)))?.after.tokens ?? 0;
    });
    const read = Math.max(0, ...hits);

    const written = { "5m": 0, "1h": 0 };
    let cached = read;
    for (const { index, ttl } of breakpoints) {
      const position = positions[index];
      if (!position || position.after.tokens < MIN_CACHED_TOKENS) continue;
      this.#prefixes.set(keyOf(position), true, { ttl: TTL_MS[ttl] });
      written[ttl] += Math.max(0, position.after.tokens - cached);
      cached = Math.max(cached, position.after.tokens);
    }
    return {
      input_tokens: endOf(positions).tokens - cached,
      cache_creation_input_tokens: cached - read,
      cache_read_input_tokens: read,
      cache_creation: { ephemeral_5m_input_tokens: written["5m"], ephemeral_1h_input_tokens: written["1h"] },
    };
  }
}
