import { type Logger, LogLevel } from "@slack/socket-mode";

const ignore = (): void => {};

/** Slack's SDKs have no log level that prints nothing. */
export const SILENT: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};
