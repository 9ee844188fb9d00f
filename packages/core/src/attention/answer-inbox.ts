import type { Action } from "../actions/action.ts";
import { answerAction, SEND_IT } from "../actions/answer-action.ts";
import { giveInput, takesInput } from "../commands/give-input.ts";
import { moveTask } from "../commands/move-task.ts";
import type { Exchange } from "../commands/response.ts";
import { notice } from "../post.ts";
import type { Task } from "../task.ts";
import { taskLink } from "../task-link.ts";
import { literal, shorten } from "../text.ts";
import { isAsking, type Listed, type TaskState } from "./inbox.ts";
import { isVerdict } from "./meaning.ts";
import type { NumberedAnswer, NumberedReply } from "./numbered-reply.ts";

const QUOTED_CHARACTERS = 200;

/** Applies each answer to the item that had its number when the list was shown. Returns a line for each. */
export function answerInbox(
  exchange: Exchange,
  { answers }: NumberedReply,
  items: Listed[],
  states: TaskState[],
): string {
  const named = answers.flatMap(({ numbers }) => (numbers === "rest" ? [] : numbers));
  const rest = items.map((_, index) => index + 1).filter((number) => !named.includes(number));
  const given = answers.flatMap((answer) =>
    (answer.numbers === "rest" ? rest : answer.numbers).map((number) => ({ number, answer })),
  );
  const numbers = [...new Set(given.map(({ number }) => number))].toSorted((a, b) => a - b);

  const lines = numbers.flatMap((number) => {
    const item = items[number - 1];
    const state = states.find(({ task }) => task.id === item?.task);
    const [answer, ...others] = given.flatMap((each) => (each.number === number ? [each.answer] : []));
    if (!item || !state || !answer) return [];
    const receipt = others.some(({ words }) => words !== answer.words)
      ? "Not done: it has two different answers. Send the one that you mean."
      : answerItem(exchange, item, state, answer);
    return [`**${number}.** ${receipt}`];
  });
  const unknown = numbers.filter((number) => number > items.length);
  if (unknown.length > 0) lines.push(`That list has no ${unknown.join(", ")}. Say \`inbox\` for a new one.`);
  return lines.join("\n\n") || "That list has nothing to answer.";
}

/** Whether a reply would act on something else, if it was meant for the other list. */
export function readsDifferently({ answers }: NumberedReply, items: Listed[], other: Listed[]): boolean {
  return items.some(({ task, request }, index) => {
    const rival = other[index];
    const isSame = rival?.task === task && rival.request?.id === request?.id;
    return answers.some(
      ({ numbers }) => !isSame && (numbers === "rest" || (rival && numbers.includes(index + 1))),
    );
  });
}

function answerItem(
  exchange: Exchange,
  item: Listed,
  { task, mark }: TaskState,
  answer: NumberedAnswer,
): string {
  const { change, situation } = exchange;
  const link = taskLink(situation, task);
  const before = change.current(task);
  const action = before.actions.find((open) => open.id === item.request?.id && isAsking(open));
  if (item.request && !action)
    return `Not done: that request on ${link} has been settled or revised since the list. Say \`inbox\` for a new one.`;
  if (!item.request && (mark !== item.mark || before.actions.some(isAsking)))
    return `Not done: ${link} has changed since the list, and is now ${task.status}. Say \`inbox\` for a new one.`;

  const receipt = action
    ? answerRequest(exchange, before, action, item.request?.isShown === true, answer)
    : answerTask(exchange, before, answer);
  const quoted = `“${literal(shorten(answer.words, QUOTED_CHARACTERS))}”`;
  if (receipt === null) {
    const advice =
      answer.intent.type === "unclear"
        ? answer.intent.question
        : `Say yes, no or later, or tell ${link} in its thread.`;
    const warning = action?.state === "noticed" ? " It still goes ahead unless you say no." : "";
    return `Not done: ${answer.words ? `I cannot act on ${quoted}` : "it has no answer"}. ${advice}${warning}`;
  }
  if (change.current(task) !== before)
    change.post({ task: task.id }, notice(`📥 From your inbox: ${quoted}. ${receipt}`));
  return receipt;
}

/** The number names the request as its own button would. */
function answerRequest(
  exchange: Exchange,
  task: Task,
  action: Action,
  isShown: boolean,
  { words, intent }: NumberedAnswer,
): string | null {
  const { message, situation, change } = exchange;
  const commands = intent.type === "move" ? intent.commands : [];
  const isYes = SEND_IT.test(words) || commands.some(({ type }) => type === "approve");
  if (isYes && !isShown)
    return `Not done: the list did not show all that it would do. Read it in ${taskLink(situation, task)}, and answer there.`;
  if (SEND_IT.test(words) || isVerdict(intent)) {
    const press = { ...message, form: "button", text: words, action: action.id } as const;
    return answerAction({ ...exchange, message: press }, task, intent)?.reply ?? null;
  }
  if (isYes || commands.length === 0) return null;
  const receipt = moveTask(change, situation, task, commands, message.saidAt);
  const isOpen = change.actionsOf(task).some(({ id }) => id === action.id);
  return isOpen ? receipt : `${receipt} Its request is withdrawn.`;
}

function answerTask(
  { message, situation, change }: Exchange,
  task: Task,
  answer: NumberedAnswer,
): string | null {
  const { words, intent } = answer;
  if (words && takesInput(task) && isForAgent(task, answer))
    return giveInput(change, situation, task, words, message.saidAt);
  return intent.type === "move" ? moveTask(change, situation, task, intent.commands, message.saidAt) : null;
}

/** To a question, "yes" and "tomorrow" are answers. To a result, "no, use blue" asks for a change. */
function isForAgent({ status }: Task, { numbers, words, intent }: NumberedAnswer): boolean {
  const isQuestion = status === "waiting";
  if (intent.type === "unclear") return isQuestion && intent.conversational === true;
  // "1 - 3 days" reads as a range.
  if (intent.type !== "move") return numbers.length === 1;
  // "Kai" may be what was asked for, and "to Kai" is not.
  if (!intent.conversational || /^to /i.test(words)) return false;
  return (
    isQuestion || intent.commands.some((command) => command.type === "reject" && command.reason !== null)
  );
}
