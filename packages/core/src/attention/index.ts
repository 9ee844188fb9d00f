export * from "./answer-inbox.ts";
export * from "./away.ts";
export * from "./call.ts";
export * from "./command.ts";
export * from "./draw-inbox.ts";
export * from "./inbox.ts";
export * from "./numbered-reply.ts";
