import type { Colleague } from "../agent.ts";
import { type Named, readKnownName, readName, type Strangers } from "./names.ts";
import { type Match, phraseReader } from "./phrases.ts";
import type { Utterance } from "./tokens.ts";
import { type Clause, IT } from "./vocabulary.ts";

/** Only agents are routed to, but anything can be sent anywhere: "send it to legal" is for the agent. */
const readVerb = phraseReader<Strangers>([
  ["ask", `(route|assign|reassign|delegate|give|hand) ${IT} (over|off|) to`],
  [
    "ignore",
    `(route|assign|reassign) ${IT}, (send|pass) ${IT} (over|) to, over to, →, ->, -->, =>, ➡, :arrow_right:`,
  ],
]);

/** "route to Kai", "give it to @kai", "→ kai". */
export function readRoute(
  utterance: Utterance,
  at: number,
  agents: readonly Colleague[],
): Match<Clause> | null {
  const verb = readVerb(utterance.tokens, at);
  return verb && routeTo(readName(utterance, verb.next, agents, verb.meaning), true);
}

/** The "Kai" of "yes, Kai" and "yes, to Kai". Any word could stand there, so only a mention may be unknown. */
export function readAssignee(
  utterance: Utterance,
  at: number,
  agents: readonly Colleague[],
): Match<Clause> | null {
  const from = utterance.tokens[at]?.word === "to" ? at + 1 : at;
  const isMention = utterance.tokens[from]?.word === "@";
  const name = isMention ? readName(utterance, from, agents, "ask") : readKnownName(utterance, from, agents);
  return routeTo(name, false);
}

function routeTo(name: Match<Named> | null, explicit: boolean): Match<Clause> | null {
  if (!name) return null;
  const { meaning, next } = name;
  const outcome =
    "agent" in meaning ? { command: { type: "route", agent: meaning.agent } as const } : meaning;
  return { meaning: { kind: "route", explicit, ...outcome }, next };
}
