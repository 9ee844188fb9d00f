import { describeProgress, type Okr, shorten, worstFirst } from "@agent-os/core";
import type { StoredTiers } from "@agent-os/plane";

const OTHERS_SHOWN = 3;
const OWN_SHOWN = 10;

/** The morning brief, less what the orientation says already. OKRs are as they stand now. */
export function briefingRows({ brief, okrs }: StoredTiers["briefing"], agent: string | undefined): string[] {
  const { own = [], others = [] } = Object.groupBy(worstFirst(okrs), ({ owner }) =>
    owner === agent ? "own" : "others",
  );
  const standing = (okr: Okr): string => `${shorten(okr.title, 40)} (${describeProgress(okr)})`;
  const row = (label: string, items: string[]): string =>
    items.length > 0 ? `${label}: ${items.join("; ")}` : "";
  return [
    brief ?? "",
    row("OKRs", others.slice(0, OTHERS_SHOWN).map(standing)),
    row(
      "Your OKRs, by id",
      own.slice(0, OWN_SHOWN).map((okr) => `${okr.id}: ${standing(okr)}`),
    ),
  ];
}
