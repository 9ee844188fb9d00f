export * from "./check-up.ts";
export * from "./command.ts";
export * from "./daily.ts";
export * from "./digest.ts";
export * from "./facts.ts";
export * from "./figures.ts";
export { ITEMS_LISTED, type Setting as ReportSetting, TaskMention } from "./mention.ts";
export * from "./name.ts";
export { Bookmark, Leftovers, type Period, periodAfter } from "./period.ts";
