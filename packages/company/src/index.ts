export { type Company, readCompany } from "./company.ts";
export { type DecisionReading, readDecision } from "./decisions/decision.ts";
export { retireDecision } from "./decisions/retire.ts";
export { writeDecision } from "./decisions/write.ts";
export { emojiNamed, nameOfEmoji } from "./emoji.ts";
export { isCompanyFile, isDecisionFile, MAX_FILE_BYTES, oversizeProblem } from "./files.ts";
export { withoutFrontMatter } from "./markdown/front-matter.ts";
export type { Problem } from "./problem.ts";
export { writeSetup } from "./setup.ts";
