import type { Evidence } from "./evidence.ts";
import type { Post } from "./posts.ts";
import type { Event, Task } from "./tables.ts";

/** What a card says in each state that a task may be left in. */
const FOOTERS: Record<string, RegExp> = {
  proposed: /Proposed/,
  queued: /Queued/,
  waiting: /waiting/i,
  review: /Partly done/,
  deferred: /Deferred/,
  blocked: /Held/,
  done: /Done/,
  rejected: /Rejected/,
  cancelled: /Cancelled/,
  failed: /Failed/,
};
const SPOKEN = [
  "task.finished",
  "task.failed",
  "task.asked",
  "task.answered",
  "task.reported",
  "task.handed_off",
];

/** Once all is quiet, every task has ended with its report, or its thread shows what it waits for. */
export function* strandedTasks(evidence: Evidence): Iterable<string> {
  const { tasks, events, posts, actions, jobs, holds, company } = evidence;
  const threads = Map.groupBy(posts, ({ thread }) => thread);
  const histories = Map.groupBy(events, ({ task }) => task);
  const requests = Map.groupBy(actions, ({ task }) => task);
  const held = new Set<unknown>(holds.map(({ run }) => run));
  const lastTick = Date.parse(company[0]?.ticked_at ?? "");

  for (const task of tasks) {
    const thread = threads.get(task.thread?.ts ?? "") ?? [];
    const history = histories.get(task.id) ?? [];
    const own = requests.get(task.id) ?? [];
    const isAsking = own.some(({ state }) => state === "asked" || state === "deferred");
    const flaws = [
      ...flawsOfState(task, thread, history, { isHeld: held.has(task.run), isAsking, lastTick }),
      ...flawsOfCard(task, thread, history),
      ...own.flatMap((action) => flawOfRequest(action, thread) ?? []),
    ];
    // A rollback drops what has not gone out, and undoing it does not bring that back.
    const lastRollback = history.findLastIndex(({ type }) => type === "task.restored");
    for (const { type, body } of history.slice(lastRollback + 1)) {
      if (SPOKEN.includes(type) && body && !thread.some(({ text }) => plain(text).includes(plain(body))))
        flaws.push(`its thread lacks the words of ${type}, "${body}"`);
    }
    for (const flaw of flaws) yield `T-${task.id} is ${task.status}, and ${flaw}.`;
  }
  for (const { id, kind, queue, last_error } of jobs)
    yield `Job ${id} (${kind}, in ${queue}) never finished. ${last_error ?? ""}`;
}

function* flawsOfState(
  { status, unread, created_by, deferred_until }: Task,
  thread: Post[],
  history: Event[],
  { isHeld, isAsking, lastTick }: { isHeld: boolean; isAsking: boolean; lastTick: number },
): Iterable<string> {
  const isOwedAnswer = status === "proposed" && unread > 0 && created_by.startsWith("agent:");
  if (status === "running" || ((status === "queued" || isOwedAnswer) && !isHeld)) yield "nothing will run it";
  if (isHeld && !thread.some(({ text }) => /is held until/.test(text)))
    yield "nothing says that a budget holds it";
  if (status === "deferred" && !(Date.parse(deferred_until ?? "") > lastTick)) yield "its time has passed";
  const cause = history.findLast(({ after }) => after?.status === "waiting");
  if (status === "waiting" && !isAsking && !/^task\.(asked|restored|reinstated)$/.test(cause?.type ?? ""))
    yield "it has no question or open request";
}

function* flawsOfCard({ status, card }: Task, thread: Post[], history: Event[]): Iterable<string> {
  const shown = thread.find(({ ts }) => ts === card);
  // A rollback does not post the card of a proposal that it cancelled unseen.
  const mayBeUnseen = status === "cancelled" && history.some(({ type }) => type === "task.restored");
  if (!shown && !mayBeUnseen) yield "it has no card";
  if (shown && !FOOTERS[status]?.test(shown.footer)) yield `its card says "${shown.footer}"`;
}

function flawOfRequest({ state, card }: Evidence["actions"][number], thread: Post[]): string | null {
  if (state === "granted" || state === "executing") return `a request is still ${state}`;
  const isOpen = state === "asked" || state === "deferred";
  const hasButtons = thread.some(({ ts, buttons }) => ts === card && buttons.length > 0);
  return isOpen === hasButtons ? null : `a request that is ${state} has ${hasButtons ? "" : "no "}buttons`;
}

function plain(markdown: string): string {
  return markdown.replace(/\W/g, "");
}
