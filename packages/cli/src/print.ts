import { stripVTControlCharacters } from "node:util";

const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]/gu;

/** Agents write some of what is printed, so it may not move the cursor or retitle the terminal. */
export function print({ json }: { json?: boolean }, value: unknown, lines: () => string[]): void {
  if (json) printJson(value, 2);
  else console.log(stripVTControlCharacters(lines().join("\n")).replace(CONTROL_CHARACTERS, ""));
}

/** On one line unless indented. JSON.stringify leaves some control characters as they are. */
export function printJson(value: unknown, indent?: number): void {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  console.log(JSON.stringify(value, null, indent).replace(CONTROL_CHARACTERS, escaped));
}
