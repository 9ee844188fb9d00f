export * from "./command.ts";
export * from "./numbering.ts";
export * from "./replies.ts";
export * from "./repo-actions.ts";
export * from "./request.ts";
export * from "./ruling.ts";
