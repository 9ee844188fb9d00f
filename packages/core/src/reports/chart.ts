import { codeBlock, oneLine, shorten } from "../text.ts";

/** A code block on a small phone wraps past this. */
export const CHART_COLUMNS = 28;
const BAR_CELLS = 7;

export interface ChartRow {
  /** From 0 to 1. */
  share: number;
  figures: string[];
  label: string;
}

/** Only nothing looks empty, and only the whole looks full. */
export function bar(share: number): string {
  const partial = Math.min(Math.max(Math.round(share * BAR_CELLS), 1), BAR_CELLS - 1);
  const filled = share >= 1 ? BAR_CELLS : share > 0 ? partial : 0;
  return "█".repeat(filled).padEnd(BAR_CELLS, "▁");
}

/** Labels come last, so that the columns line up whatever script a name is written in. */
export function chart(rows: readonly ChartRow[]): string {
  const widthOf = (column: number): number =>
    Math.max(...rows.map(({ figures }) => figures[column]?.length ?? 0));
  const lines = rows.map(({ share, figures, label }) => {
    const start = [bar(share), ...figures.map((figure, column) => figure.padStart(widthOf(column)))].join(
      " ",
    );
    return `${start} ${shorten(oneLine(label), Math.max(CHART_COLUMNS - start.length - 1, 4))}`;
  });
  return lines.length > 0 ? codeBlock(lines.join("\n")) : "";
}
