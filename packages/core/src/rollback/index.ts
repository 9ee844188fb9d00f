export * from "./apply.ts";
export { parseRollbackCommand, ROLLBACK_USAGE, type RollbackCommand } from "./command.ts";
export * from "./evidence.ts";
export * from "./make-plan.ts";
export { possibleMoves } from "./memories.ts";
export * from "./plan.ts";
export {
  describeApplied,
  describePreview,
  describeReinstated,
  describeSelection,
  heldIn,
  numbered,
} from "./wording.ts";
