export interface Target {
  atMost?: number;
  atLeast?: number;
}

/** The target, and whether `value` meets it. */
export function verdict(value: number, { atMost, atLeast }: Target, unit = ""): string {
  if (atMost !== undefined) return `≤ ${atMost}${unit}, ${value <= atMost ? "met" : "MISSED"}`;
  return atLeast === undefined ? "" : `≥ ${atLeast}${unit}, ${value >= atLeast ? "met" : "MISSED"}`;
}

/** To three significant figures. */
export function formatted(value: number): string {
  return value.toLocaleString("en", {
    maximumSignificantDigits: value < 1000 ? 3 : 6,
    maximumFractionDigits: value < 1000 ? 3 : 0,
    roundingPriority: "lessPrecision",
  });
}

/** As Markdown. */
export function printTable(heading: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string => (typeof value === "string" ? value : formatted(value));
  const lines = [heading, heading.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}
