export * from "./assess.ts";
export * from "./facts.ts";
export * from "./org-health.ts";
export * from "./page.ts";
export * from "./vitals.ts";
