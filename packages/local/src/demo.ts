import { createTask, type Database, listTasks } from "@agent-os/plane";

const PROPOSAL = {
  title: "A meeting cost calculator",
  body: [
    "One page: enter who is coming and for how long, and see what the meeting costs.",
    "**Why:** people share a number like that with their team, so each use brings the next.",
    "**It worked if:** one visitor in ten copies the link.",
    "I suggest that Kai writes the spec first.",
  ].join("\n\n"),
};

/** Gives a company that has never had a task something to reply to. */
export async function seedDemoProposal(database: Database): Promise<void> {
  if ((await listTasks(database.session, { openOnly: false, limit: 1 })).length > 0) return;
  const origin = { actor: "agent:steph", cause: "demo" } as const;
  await createTask(database, origin, () => ({ ...PROPOSAL, assignee: null, approved: false }));
}
