export { startEmbeddingsStandIn } from "./embeddings/index.ts";
export * from "./folder.ts";
export { git } from "./git.ts";
export { listen } from "./listen.ts";
export { SCRIPTED_MODEL, startModelStandIn } from "./model/index.ts";
export { scriptedNotice } from "./services.ts";
export { startSlackStandIn } from "./slack/index.ts";
export { type Stack, type StackOptions, startStack } from "./stack.ts";
export { bundleWorkers } from "./workers/bundle.ts";
