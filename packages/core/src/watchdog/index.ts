export * from "./diagnosis.ts";
export * from "./escalate.ts";
export * from "./repeats.ts";
