/** The first match wins. Supabase's regions are AWS's. */
const HINTS: [RegExp, string][] = [
  [/^(us|ca)-west/, "wnam"],
  [/^(us|ca|mx)-/, "enam"],
  [/^sa-/, "sam"],
  [/^eu-north/, "eeur"],
  [/^eu-/, "weur"],
  [/^ap-southeast-[246]/, "oc"],
  [/^ap-/, "apac"],
  [/^(me|il)-/, "me"],
  [/^af-/, "afr"],
];

/** The Durable Object region that is nearest to the database's. */
export function locationHint(region: string): string | undefined {
  return HINTS.find(([pattern]) => pattern.test(region))?.[1];
}
