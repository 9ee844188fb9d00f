import { askHuman } from "./ask-human.ts";
import { finish } from "./finish.ts";
import { handOff } from "./hand-off.ts";
import { propose } from "./propose.ts";
import { report } from "./report.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [report, propose, askHuman, handOff, finish];
