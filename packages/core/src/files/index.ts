export * from "./attachment.ts";
export * from "./name.ts";
export * from "./offered.ts";
export * from "./record.ts";
export * from "./text.ts";
