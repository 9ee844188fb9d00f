export { type DeployOptions, type DeployReport, deploy } from "./deploy.ts";
export { type Diagnosis, doctor } from "./doctor/index.ts";
export type { Guide } from "./plan.ts";
export { Incomplete, Unreachable } from "./problem.ts";
