import type { Intent, TaskCommand } from "../commands/command.ts";
import type { Token } from "./tokens.ts";
import type { Clause } from "./vocabulary.ts";

type Kind = Clause["kind"];

const COURTESIES: Kind[] = ["thanks", "praise", "please", "and", "label"];
/** Commands from different rows contradict each other. */
const GO_TOGETHER: Kind[][] = [
  ["approve", "route", "priority", "due", "defer", "retry"],
  ["reject", "cancel"],
  ["done"],
];

/** What clauses mean together, or null if they disagree. `tokens` are the ones that they were read from. */
export function combine(clauses: Clause[], tokens: readonly Token[]): Intent | null {
  const tasks = new Set(tokens.flatMap(({ task }) => task ?? []));
  const orders = clauses.filter(({ kind }) => !COURTESIES.includes(kind));
  if (clauses.at(0)?.kind === "and" || clauses.at(-1)?.kind === "and") return null;
  if (orders.length === 0) return has(clauses, "thanks", "praise") ? { type: "thanks" } : null;
  if (tasks.size > 1)
    return { type: "unclear", question: "I move one task at a time. Send a message for each." };
  if (!agree(orders, clauses)) return null;

  const question = orders.find((order) => order.question)?.question;
  const [task = null] = tasks;
  const conversational = task === null && !orders.some(({ explicit }) => explicit);
  if (question) return { type: "unclear", question, ...(conversational && { conversational }) };
  const commands = distinct(orders.filter((order) => !isLeadIn(order, orders)));
  return commands && { type: "move", commands, task, conversational };
}

function has(clauses: Clause[], ...kinds: Kind[]): boolean {
  return clauses.some(({ kind }) => kinds.includes(kind));
}

function agree(orders: Clause[], clauses: Clause[]): boolean {
  if (!GO_TOGETHER.some((row) => orders.every(({ kind }) => row.includes(kind)))) return false;
  // "no, perfect" answers some other question.
  if (has(orders, "reject") && has(clauses, "praise")) return false;
  // "approve and retry" could mean either order, and they end differently.
  if (has(orders, "retry") && orders.some(({ kind, explicit }) => kind === "approve" && explicit))
    return false;

  const deferral = orders.find(({ kind }) => kind === "defer");
  const starters = orders.filter(({ kind }) => kind === "approve" || kind === "route");
  if (!deferral || starters.length === 0) return true;
  // This work will start with nobody watching, so both halves must be firm. "yes, defer it" only agrees to wait.
  if (orders.some(({ kind, loose }) => kind === "defer" && loose)) return false;
  return starters.some(({ explicit, loose }) => (deferral.explicit ? explicit : !loose));
}

/** The "yes" of "yes, go on" and the "no" of "no, stop". */
function isLeadIn({ kind }: Clause, orders: Clause[]): boolean {
  return (kind === "approve" && has(orders, "retry")) || (kind === "reject" && has(orders, "cancel"));
}

/** One command of each type, or null if two of a type differ, as in "p1, p4". */
function distinct(orders: Clause[]): TaskCommand[] | null {
  const byValue = new Map(
    orders.flatMap(({ command }) => (command ? [[JSON.stringify(command), command]] : [])),
  );
  const commands = [...byValue.values()];
  return new Set(commands.map(({ type }) => type)).size === commands.length ? commands : null;
}
