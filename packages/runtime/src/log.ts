import { errorMessage } from "@agent-os/core";

type Fields = Record<string, string | number | boolean | null | undefined>;

/** One JSON object a line. Fields are ids and counts: never a setting, a header or anyone's text. */
export function log(level: "info" | "warn" | "error", event: string, fields: Fields = {}): void {
  console[level](JSON.stringify({ level, event, ...fields }));
}

/** Drizzle's wrapper quotes a statement's parameters, so its cause is logged in its place. */
export function logError(event: string, error: unknown, fields: Fields = {}): void {
  const isQueryError = error instanceof Error && "params" in error;
  log("error", event, { ...fields, error: errorMessage(isQueryError ? error.cause : error) });
}
