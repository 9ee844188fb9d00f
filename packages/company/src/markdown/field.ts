/** A named value: `Key: Value` on a line, in a table or in front matter. */
export interface Field {
  /** The label's letters and digits in lower case, so `Reports to` and `reports_to` are both `reportsto`. */
  key: string;
  label: string;
  /** Still Markdown. */
  value: string;
  line: number;
}

const LABELLED = /^([^:：]{1,40})[:：](?!\/\/)(?:[*_]{1,3}(?=\s|$)|\*\*(?!.*\*\*))?(.*)$/s;
const BOLD_LABELLED = /^\*\*([^*:：]{1,40})\*\*\s+(?:[-–—=]\s)?(?![\s:：])(.*)$/s;

export function keyOf(label: string): string {
  return label
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export function fieldIn(text: string, line: number): Field | null {
  const [, label, value = ""] = BOLD_LABELLED.exec(text) ?? LABELLED.exec(text) ?? [];
  if (label === undefined) return null;
  return { key: keyOf(label), label: label.replace(/[*`]/g, "").trim(), value: value.trim(), line };
}
