import { z } from "zod";
import { count, literal, shorten } from "../text.ts";

export const TIERS = ["working", "episodic", "semantic", "procedural"] as const;

/** One thing that a run was given. */
export const Part = z.object({
  tier: z.enum(TIERS),
  /** A path, an id such as `M-7`, or what the plane calls a part that it wrote. */
  name: z.string(),
  /** The start of the SHA-256 of exactly the text that the run got. */
  hash: z.string(),
  characters: z.int(),
  /** The run got less than the whole, and could open the rest. */
  isBrief: z.boolean().optional(),
});
export type Part = z.infer<typeof Part>;

const LISTED_PER_TIER = 6;

/** By tier, with sizes, on one phone screen or two. The largest parts are named. */
export function describeParts(parts: Part[]): string {
  const size = (some: Part[]): string =>
    some.reduce((sum, part) => sum + part.characters, 0).toLocaleString("en");
  const tiers = TIERS.map((tier) => {
    const own = parts.filter((part) => part.tier === tier).toSorted((a, b) => b.characters - a.characters);
    const lines = own.slice(0, LISTED_PER_TIER).map((part) => {
      const name = literal(shorten(part.name.replace(/^agents\/[^/]+\//, ""), 44));
      return `- ${name} · ${size([part])}${part.isBrief ? " in brief" : ""} · \`${part.hash.slice(0, 7)}\``;
    });
    const rest = own.slice(LISTED_PER_TIER);
    const briefs = rest.filter(({ isBrief }) => isBrief).length;
    if (rest.length > 0)
      lines.push(`- ${rest.length} more · ${size(rest)}${briefs ? `, ${briefs} in brief` : ""}`);
    return [`**${tier[0]?.toUpperCase()}${tier.slice(1)}** · ${size(own)}`, ...lines].join("\n");
  });
  return [`${size(parts)} characters in ${count(parts.length, "part")}.`, ...tiers].join("\n\n");
}
