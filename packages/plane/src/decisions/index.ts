export { lastSetback, postForJob } from "./progress.ts";
export { ownCorrections } from "./reads.ts";
