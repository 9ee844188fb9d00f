import { nameOf } from "../agent.ts";
import type { GrammarContext, Intent } from "../commands/command.ts";
import { literal } from "../text.ts";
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
  if (parseMove(said, context)?.type === "thanks") return { type: "thanks" };
  return { type: "tell", agent, text: said.text };
}
