import type { GrammarContext, Intent, TaskCommand } from "../commands/command.ts";
import { withoutOurMention } from "../message.ts";
import { parseIntent } from "./parse-intent.ts";

export function teamOf(names: Record<string, string>): GrammarContext["agents"] {
  return Object.entries(names).map(([id, name]) => ({ id, name, role: "" }));
}

const IN_A_THREAD: GrammarContext = {
  agents: teamOf({
    steph: "Steph",
    kai: "Kai",
    bob: "Bob",
    ben: "Ben",
    "sam-lee": "Sam Lee",
    "sam-ortiz": "Sam Ortiz",
    finance: "Zoë Ångström",
    research: "李明",
  }),
  // A Wednesday.
  now: new Date("2027-01-06T15:00Z"),
  timeZone: "UTC",
  inTaskThread: true,
};

export function parse(text: string, context: Partial<GrammarContext> = {}): Intent {
  return parseIntent(withoutOurMention(text), { ...IN_A_THREAD, ...context });
}

/** A move in words that could also answer an agent. */
export function answer(...commands: TaskCommand[]): Intent {
  return { type: "move", commands, task: null, conversational: true };
}

/** A move with an explicit verb. */
export function order(...commands: TaskCommand[]): Intent {
  return { type: "move", commands, task: null, conversational: false };
}

/** Phrases separated by bars or line breaks, to keep long tables short. */
export function phrases(table: string): string[] {
  return table.split(/[|\n]/).flatMap((phrase) => phrase.trim() || []);
}
