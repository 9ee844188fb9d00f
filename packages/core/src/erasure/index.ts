export * from "./interrupt.ts";
export * from "./phrases.ts";
export * from "./rewrite.ts";
