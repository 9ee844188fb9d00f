import { stripVTControlCharacters } from "node:util";

/** Agents write some of what is printed, so it may not move the cursor or retitle the terminal. */
export function print({ json }: { json?: boolean }, value: unknown, lines: () => string[]): void {
  const text = json ? JSON.stringify(value, null, 2) : stripVTControlCharacters(lines().join("\n"));
  console.log(text.replace(/[^\P{Cc}\n\t]/gu, ""));
}
