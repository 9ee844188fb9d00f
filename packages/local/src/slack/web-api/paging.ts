import { z } from "zod";
import { Refusal } from "../refusal.ts";

const LARGEST_PAGE = 999;

export const Paging = z.object({
  cursor: z.string().optional(),
  limit: z.coerce.number().int().min(0).default(100),
});

export interface Page<Key> {
  keys: Key[];
  more: { has_more: boolean; response_metadata: { next_cursor: string } };
}

/** A cursor names the next key, not a position, so posts made between two pages shift nothing. */
export function pageOf<Key extends string>(
  keys: readonly Key[],
  { cursor, limit }: z.infer<typeof Paging>,
  order: "ascending" | "descending",
): Page<Key> {
  const [, from] = /^next:(.+)$/.exec(Buffer.from(cursor ?? "", "base64").toString()) ?? [];
  if (cursor && !from) throw new Refusal("invalid_cursor");
  const rest = keys.filter((key) => !from || (order === "ascending" ? key >= from : key <= from)).sort();
  if (order === "descending") rest.reverse();
  const size = Math.min(limit || 100, LARGEST_PAGE);
  const next_cursor = rest.length > size ? btoa(`next:${rest[size]}`) : "";
  return {
    keys: rest.slice(0, size),
    more: { has_more: next_cursor !== "", response_metadata: { next_cursor } },
  };
}
