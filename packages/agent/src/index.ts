export * from "./embeddings/index.ts";
export { anthropicModel, type Model } from "./model.ts";
export { readMessage } from "./read-message.ts";
export { makeReport } from "./reports/make-report.ts";
export { workOnTask } from "./work-on-task.ts";
