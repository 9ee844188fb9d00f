import type { Random } from "../random.ts";
import type { Rig } from "../rig/index.ts";

/** Does its harm, or arms it. Commands go on meanwhile, and the next fault waits for it. */
export type Fault = (rig: Rig, random: Random) => Promise<void> | void;
