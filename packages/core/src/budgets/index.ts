export * from "./amount.ts";
export * from "./budget.ts";
export * from "./funding.ts";
export * from "./loops.ts";
export * from "./notices.ts";
export * from "./set-limit.ts";
export * from "./spend-report.ts";
export * from "./words.ts";
