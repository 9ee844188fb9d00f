import { nameOf } from "../agent.ts";
import type { GrammarContext, Intent } from "../commands/command.ts";
import { literal } from "../text.ts";
import { parseCompanyCommand } from "./company.ts";
import { parseMove } from "./move.ts";
import { readKnownName, readName } from "./names.ts";
import { tokenise, type Utterance } from "./tokens.ts";
import { readPhrase } from "./vocabulary.ts";

const GREETINGS = ["hey", "hi", "hello"];
/** A colon that opens a URL's path or an emoji's name is not a mark of address. */
const MARK = /^[*_`]*[ \t]*(?:(?<mark>[,，：]|:(?!\/\/|[\w+-]+:))(?:[*_`]+(?=\s))?|[—–-]+(?=\s))?/;

/** "Kai: do X", "@kai do X" and "Kai, do X". */
export function parseTell(utterance: Utterance, context: GrammarContext): Intent | null {
  const { text, tokens } = utterance;
  if (!/[@:,：，]/.test(text)) return null;
  const at = GREETINGS.includes(tokens[0]?.word ?? "") ? 1 : 0;
  const isMention = tokens[at]?.word === "@";
  const known = readKnownName(utterance, at, context.agents);
  const rest = text.slice(tokens[known ? known.next - 1 : at + Number(isMention)]?.end);
  const address = MARK.exec(rest);
  const mark = address?.groups?.mark;
  if (!mark && !isMention) return null;

  const isComma = mark === "," || mark === "，";
  const request = rest.slice(address?.[0].length);
  // "mailto:x" and "yes: but…" do not open with a name.
  const looksAddressed = isMention || (!isComma && /^\s/.test(request) && !readPhrase(tokens, at));
  const strangers = context.inTaskThread ? "ignore" : "ask";
  const name = known ?? (looksAddressed ? readName(utterance, at, context.agents, strangers) : null);
  if (!name) return null;
  if ("question" in name.meaning) return { type: "unclear", question: name.meaning.question };

  const { agent } = name.meaning;
  const said = tokenise(request.trim());
  if (/^[?!.]*$/.test(said.text)) {
    const addressee = literal(nameOf(context.agents, agent));
    return {
      type: "unclear",
      question: `What should ${addressee} do? Put it after the name, in one message.`,
    };
  }
  // "Kai, Bob and Ben agree" is a list.
  if (isComma && !isMention && readKnownName(said, 0, context.agents)) return null;
  return commandTo(agent, said, context) ?? { type: "tell", agent, text: said.text };
}

/** "Kai, stop" is a command, and not a task called "stop". */
function commandTo(agent: string, said: Utterance, context: GrammarContext): Intent | null {
  const intent = parseCompanyCommand(said, context) ?? parseMove(said, context);
  if (intent?.type === "thanks") return intent;
  if (intent?.type === "status") return { type: "who", agent };
  if (intent?.type === "pause" || intent?.type === "resume")
    return intent.bare ? { ...intent, agent, bare: false } : intent;
  if (intent?.type !== "move") return null;

  const has = (type: string): boolean => intent.commands.some((command) => command.type === type);
  // "Kai: reject duplicate signups" is a request, though it reads like a rejection with a reason.
  if (intent.commands.some((command) => command.type === "reject" && command.reason)) return null;
  if (!context.inTaskThread && intent.task === null && has("cancel"))
    return { type: "pause", agent, bare: false };
  const isGoAhead = has("approve") && !has("route");
  return isGoAhead ? { ...intent, commands: [...intent.commands, { type: "route", agent }] } : intent;
}
