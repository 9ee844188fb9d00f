import { type Evidence, markIn, repeats } from "./evidence.ts";

const SLOT_MS = 5 * 60_000;

/** No email is sent, decision committed or schedule's slot fired more than once. */
export function* doubledEffects({ emails, commits, tasks }: Evidence): Iterable<string> {
  for (const same of repeats(emails, ({ subject }) => subject))
    yield `"${same[0].subject}" was sent ${same.length} times.`;
  for (const same of repeats(commits, ({ subject }) => subject.startsWith("Decide") && markIn(subject)))
    yield `"${same[0].subject}" was committed ${same.length} times.`;
  const scheduled = tasks.filter(({ schedule, title }) => schedule && markIn(title));
  for (const same of repeats(scheduled, ({ title, created_at }) => title + slotOf(created_at)))
    yield `"${same[0].title}" fired as ${same.map(({ id }) => `T-${id}`).join(" and ")} in one slot.`;
}

function slotOf(time: string): number {
  return Math.floor(Date.parse(time) / SLOT_MS);
}
