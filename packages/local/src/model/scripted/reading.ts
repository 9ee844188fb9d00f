import { Colleague, type Reading } from "@agent-os/core";
import { z } from "zod";
import { bestPlaced, named, whoDoes } from "./roles.ts";
import { NEGATION, plain } from "./words.ts";

const Question = z.object({
  agents: z.array(Colleague),
  task: z.looseObject({}).nullish(),
  message: z.string(),
});
type Command = Reading["command"];

const CONDITION =
  /\b(?:but|if|unless|until|once|when|after|before|provided|as long as|only|except|though|although|however|maybe|perhaps|might|first|instead|wait)\b/;
const QUESTION = /\?|^(?:what|why|how|who|where|which|is|are|does|should)\b/;
const STATUS =
  /\b(?:what(?:'s| is) the status|status update|(?:how|where) (?:are|do) (?:things|we)\b(?! \w+ (?:the|a|our)\b)|what(?:'s| is) (?:going on|happening|everyone))/;
const PAUSE =
  /^(?:please )?(?:pause|freeze)\b|\b(?:stop|pause|halt) (?:everything|everyone|all (?:work|agents))\b/;
const SMALL_TALK =
  /^(?:hi|hello|hey|thanks|thank you|thx|ok|okay|cool|nice|great|lol|hmm+|good (?:morning|night|evening|work|job))\b[\p{L} ,]{0,12}[^\p{L}]*$|^[^\p{L}]*$/u;
const ASKS =
  /\b(?:please|need|want|let's|can (?:you|someone|we)|could (?:you|someone|we)|someone|we should)\b|^(?:write|draft|make|create|find|add|plan|prepare|summari[sz]e|list|update|give|look|help|tell)\b/;
const TIME =
  /\b(?:tomorrow|tonight|next (?:week|month)|(?:next )?(?:mon|tues|wednes|thurs|fri|satur|sun)day|in (?:an?|\d+) (?:minute|hour|day|week|month)s?)(?: (?:at )?\d{1,2}(?::\d\d)? ?(?:am|pm)?| morning| afternoon| evening)?/;

/** Each is a whole phrase. Single words such as "drop" or "fine" turn up in too many remarks. */
const TASK_COMMANDS: [Command, RegExp][] = [
  [
    "approve",
    /^(?:yes|yeah|yep|sure)\b|\b(?:approved?|go ahead|go for it|green ?light|(?:sounds|looks) (?:good|great)|love (?:it|this)|let's (?:do (?:it|this)|go|try it)|ship it|make it (?:so|happen))\b/,
  ],
  [
    "reject",
    /\b(?:reject(?:ed)?|bad idea|waste of time|(?:hard|i'll|let's) pass|pass on (?:it|this)|nope|nah)\b/,
  ],
  ["cancel", /\b(?:cancel|scrap|abandon|kill|drop|forget) (?:it|this|that|the task)(?: one)?(?:$|[,.!])/],
  [
    "done",
    /\b(?:(?:mark|call|consider) (?:it|this) (?:as )?(?:done|finished|complete)|close (?:it|this) out)\b/,
  ],
  ["retry", /\b(?:retry|try (?:it |that |this )?again|another (?:go|try|shot))\b/],
  [
    "defer",
    /\b(?:defer|postpone|snooze|revisit|remind me|come back to|(?:park|shelve) (?:it|this)|put (?:it|this) off)\b/,
  ],
  ["priority", /\b(?:urgent|asap|(?:top|high|highest|low|lowest) priority|back burner)\b/],
];
const CHANGE = /\b(?:add|change|remove|rename|replace|shorter|longer|cheaper|smaller|without|keep|use)\b/;

/** The small model's job, by keyword. Null when `content` is not a message to read. */
export function readingOf(content: string): Reading | null {
  const question = parse(content);
  if (!question) return null;
  const { agents, task, message } = question;
  const text = plain(message);
  const [agent, another] = named(text, agents);
  const isHedged = NEGATION.test(text) || CONDITION.test(text);

  if (STATUS.test(text)) return reading("status");
  if (PAUSE.test(text) && !isHedged && !QUESTION.test(text) && !another) {
    // With no name it would stop everyone, which "pause the launch" does not ask for.
    if (agent || /\b(?:every\w+|all)\b/.test(text)) return reading("pause", { agent: agent?.id ?? null });
  }
  if (!task) return requestIn(text, agents, agent);
  if (isHedged || another || QUESTION.test(text) || CHANGE.test(text)) return reading("comment");
  return commandIn(text, agents);
}

function commandIn(text: string, agents: Colleague[]): Reading {
  const [owner] = named(text, agents, "(?:to|for|let|have|ask|get) ");
  const [volunteer] = agents.filter(
    (agent) => named(text, [agent]).length && /\b(?:take|handle|own)\b/.test(text),
  );
  const agent = (owner ?? volunteer)?.id ?? null;
  const [command, rival] = TASK_COMMANDS.filter(([, phrase]) => phrase.test(text)).map(([name]) => name);
  const when = TIME.exec(text)?.[0] ?? null;
  if (rival || (when && command !== "defer")) return reading("comment");
  if (command === "defer") return reading(command, { when });
  if (command === "priority") return reading(command, { priority: /\blow|burner/.test(text) ? 4 : 1 });
  if (command === "approve") return reading(command, { agent });
  return command ? reading(command) : reading(agent ? "route" : "comment", { agent });
}

function requestIn(text: string, agents: Colleague[], wanted: Colleague | undefined): Reading {
  if (SMALL_TALK.test(text) || /^(?:please )?(?:don'?t|do not|never|no need)\b/.test(text))
    return reading("none");
  const fallback =
    ASKS.test(text) || QUESTION.test(text) ? (whoDoes("product", agents) ?? agents[0]) : undefined;
  const suited = bestPlaced(text, agents) ?? fallback;
  return suited ? reading("request", { agent: (wanted ?? suited).id }) : reading("none");
}

function reading(command: Command, details: Partial<Reading> = {}): Reading {
  return { command, agent: null, when: null, priority: null, ...details };
}

function parse(content: string): z.infer<typeof Question> | null {
  try {
    return Question.parse(JSON.parse(content));
  } catch {
    return null;
  }
}
