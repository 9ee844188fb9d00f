export { toInbound } from "./listeners.ts";
export { parseBody, signatureProblem } from "./request.ts";
