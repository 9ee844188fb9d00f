import {
  type DecisionCommand,
  type DecisionDraft,
  type DecisionHeading,
  decisionLine,
  decisionList,
  decisionMatches,
  decisionPage,
  draftOf,
  isReferredToAs,
  isWithinEarshot,
  literal,
  MAX_DECISION_CHARACTERS,
  parseDecisionCommand,
  requestRuling,
  rulingReceipt,
} from "@agent-os/core";
import type { Topic, TopicExchange } from "../messages/topic.ts";
import { recall } from "../search/index.ts";
import { readConclusion } from "./conclusion.ts";
import { type DecisionIndex, findDecision, readDecisionIndex } from "./reads.ts";

type CommandOn = Extract<DecisionCommand, { reference: string }>;

const LIMIT = `A decision is in every run, so it may have ${MAX_DECISION_CHARACTERS} characters at most.`;

export const decisionsTopic: Topic = (exchange) => {
  const command = parseDecisionCommand(exchange.message.text);
  // "lock it" may be just what a waiting agent asked about.
  if (command?.type === "lock" && !command.words && exchange.situation.task?.status === "waiting")
    return null;
  return command && isWithinEarshot(exchange) ? answer(exchange, command).then((reply) => ({ reply })) : null;
};

async function answer(exchange: TopicExchange, command: DecisionCommand): Promise<string> {
  const index = await readDecisionIndex(exchange.session);
  const { decisions, waiting } = index;
  if ("words" in command && command.words.length > MAX_DECISION_CHARACTERS) {
    return `${LIMIT} Shorten it, or commit the file by hand.`;
  }
  switch (command.type) {
    case "list":
      return decisionList(decisions, waiting.length);
    case "search": {
      const hits = await recall(exchange.session, {
        query: command.query,
        kinds: ["decision"],
        limit: 20,
        agent: null,
        project: undefined,
      });
      const paths = [...new Set(hits.map(({ id }) => id))];
      const found = paths.flatMap((path) => decisions.find((decision) => decision.path === path) ?? []);
      return decisionMatches(command.query, found);
    }
    case "decide":
      if (!command.words) return "Decide what? Say it like `decide: we have no Pro tier`.";
      return decide(exchange, index, draftOf(command.words), false);
    case "lock":
      return command.words
        ? decide(exchange, index, draftOf(command.words), true)
        : lockConclusion(exchange, index);
    default: {
      const [named, ...others] = decisions.filter(({ path }) => isReferredToAs(path, command.reference));
      const reference = literal(command.reference);
      if (!named) return `There is no decision ${reference}. \`decisions\` lists them.`;
      if (others.length === 0) return answerAbout(exchange, command, named);
      const paths = [named, ...others].slice(0, 5).map(({ path }) => `- ${literal(path)}`);
      return [`More than one record is ${reference}. Say that again with its path:`, ...paths].join("\n");
    }
  }
}

async function decide(
  exchange: TopicExchange,
  { decisions, waiting }: DecisionIndex,
  draft: DecisionDraft,
  quotesWords: boolean,
): Promise<string> {
  if (/^[^\n]*\?$/.test(draft.words))
    return `“${literal(draft.title)}” is a question, so I committed nothing. Say \`decide:\` and then the answer.`;
  if (waiting.some((ruling) => "draft" in ruling && ruling.draft.words === draft.words)) {
    return "That is already waiting to be committed. `status` says why.";
  }
  const namesake = decisions.findLast(({ title, status }) => title === draft.title && status === "accepted");
  const twin = namesake && (await findDecision(exchange.session, namesake.path));
  if (twin?.body.replace(/^> ?/gm, "").includes(draft.words))
    return `That already stands: ${decisionLine(twin)}`;
  const ruling = { type: "decide", draft } as const;
  requestRuling(exchange, ruling);
  return rulingReceipt(ruling, undefined, quotesWords);
}

async function lockConclusion(exchange: TopicExchange, index: DecisionIndex): Promise<string> {
  const { session, situation, message } = exchange;
  const advice = "Say `lock this:` and then the words to keep.";
  if (!situation.task) return `This is not a task's thread, so I cannot tell what to lock. ${advice}`;
  const draft = await readConclusion(session, situation.task, message.saidAt);
  if (!draft) return `This thread has no conclusion yet. ${advice}`;
  if (draft.words.length > MAX_DECISION_CHARACTERS)
    return `This thread's result is too long. ${LIMIT} ${advice}`;
  return decide(exchange, index, draft, true);
}

async function answerAbout(
  exchange: TopicExchange,
  command: CommandOn,
  named: DecisionHeading,
): Promise<string> {
  const { path, status } = named;
  if (command.type === "show") {
    return decisionPage((await findDecision(exchange.session, path)) ?? { ...named, body: "" });
  }
  if (status === "superseded" || (command.type === "revoke" && status !== "accepted")) {
    return `${decisionLine(named)} already binds nobody. \`decisions\` lists those in force.`;
  }
  if (command.type === "supersede" && !command.words) {
    return `With what? Say \`supersede ${command.reference}:\` and then the new decision.`;
  }
  const ruling =
    command.type === "revoke"
      ? { type: command.type, path, reason: command.reason }
      : { type: command.type, path, draft: draftOf(command.words) };
  requestRuling(exchange, ruling);
  return rulingReceipt(ruling, named);
}
