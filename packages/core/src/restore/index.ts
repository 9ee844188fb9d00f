export * from "./announce.ts";
export * from "./earlier.ts";
export * from "./reopen.ts";
