// What a deploy needs of the Workers, without the cost of loading the local stack.
export { type Bundle, bundleWorkers, type WorkerName } from "./bundle.ts";
export { secretsByWorker } from "./secrets.ts";
export { wranglerLaunch } from "./wrangler.ts";
