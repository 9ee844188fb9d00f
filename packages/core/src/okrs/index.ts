export * from "./okr.ts";
export { describeOkrs, describeProgress } from "./wording.ts";
