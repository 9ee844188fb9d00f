export * from "./post.ts";
export * from "./story.ts";
export * from "./task.ts";
