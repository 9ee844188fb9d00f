import {
  type Agent,
  agentIdOf,
  type Colleague,
  type Event,
  formatTime,
  nameOf,
  oneLine,
  shorten,
  type Task,
  taskLabel,
} from "@agent-os/core";
import type { OpeningState, StoredTiers } from "@agent-os/plane";
import type Anthropic from "@anthropic-ai/sdk";

const GROUND_RULES = `You are an agent in a company run by one person, the orchestrator, who reads your words in Slack on a phone.
You remember nothing between runs: all you know is below, and all you leave is what you put through your tools.

- Accepted decisions bind you. Do not reopen them.
- Lead with the answer. Write short Markdown with no wide tables.
- Say only what you did. If you could not do something, say so.
- End the run with finish, ask_human or hand_off.`;

const HISTORY_CHARACTERS = 60_000;
const COLLEAGUES_LISTED = 40;
const CACHED = { cache_control: { type: "ephemeral" } } as const;

/** Stable parts first, each a cache breakpoint: what the whole company shares, then what is this agent's own. */
export function systemPrompt(agent: Agent, { memory, agents }: OpeningState): Anthropic.TextBlockParam[] {
  return [
    { type: "text", text: `${GROUND_RULES}\n\n${semanticTier(memory, agents)}`, ...CACHED },
    { type: "text", text: proceduralTier(agent, memory), ...CACHED },
  ];
}

export function openingMessage(state: OpeningState): Anthropic.MessageParam {
  return {
    role: "user",
    content: [{ type: "text", text: `${episodicTier(state)}\n\n${workingTier(state)}` }],
  };
}

/** `unread` is newest first. */
export function inputFrom(unread: readonly string[]): string {
  return unread
    .toReversed()
    .map((text) => tag("input", text, { from: "orchestrator" }))
    .join("\n");
}

function semanticTier({ companyName, semantic }: StoredTiers, agents: Colleague[]): string {
  const team = agents.slice(0, COLLEAGUES_LISTED).map(({ id, name, role }) => `- ${id}: ${name}, ${role}`);
  return section("semantic_memory", [
    tag("team", team.join("\n"), { company: companyName }),
    ...semantic.files.map(({ path, text }) => tag("file", text, { path })),
    ...semantic.decisions.map(({ path, title, body }) => tag("decision", body, { path, title })),
  ]);
}

function proceduralTier({ id, name, role }: Agent, { procedural }: StoredTiers): string {
  return section("procedural_memory", [
    `You are ${name} (${id})${role ? `, ${role}` : ""}.`,
    ...procedural.map(({ path, text }) => tag("file", text, { path })),
  ]);
}

function episodicTier({ memory, task, agents }: OpeningState): string {
  const { history, recentWork } = memory.episodic;
  const lines: string[] = [];
  let unreadToSkip = task.unread;
  let room = HISTORY_CHARACTERS;
  for (const event of history) {
    const isTheTaskItself = event.text?.title !== undefined;
    const isInWorkingTier = event.type === "task.input" && unreadToSkip-- > 0;
    if (!event.text?.body || isTheTaskItself || isInWorkingTier) continue;
    if (room <= 0) {
      lines.unshift("(Earlier events are left out.)");
      break;
    }
    lines.unshift(tag("event", event.text.body, { type: event.type, by: speaker(event, agents) }));
    room -= event.text.body.length;
  }
  const recent = recentWork.map(
    ({ task, title, result }) => `- ${taskLabel(task)} ${title}: ${oneLine(result)}`,
  );
  return section("episodic_memory", [
    recent.length > 0 ? tag("your_recent_work", recent.join("\n")) : "",
    lines.length > 0 ? section("task_history", lines) : "This task has no history yet.",
  ]);
}

function workingTier({ task, unread, memory, now, agents }: OpeningState): string {
  const handoff = memory.episodic.history.find(({ text }) => text?.handoff)?.text?.handoff;
  const requester = speaker({ actor: task.createdBy }, agents);
  return section("working_memory", [
    `It is ${formatTime(now, memory.timeZone)}.`,
    tag("task", task.body, { id: taskLabel(task.id), title: task.title, from: requester }),
    handoff ? tag("handoff", handoff) : "",
    inputFrom(unread),
    brief(task, unread),
  ]);
}

function brief(task: Task, unread: string[]): string {
  if (!task.approved)
    return "This is your proposal, and it is not approved. Answer the input; do not do the work.";
  return unread.length > 0 ? "The task is approved. Act on the input." : "The task is approved. Do it.";
}

function speaker({ actor }: Pick<Event, "actor">, agents: Colleague[]): string {
  const agent = agentIdOf(actor);
  return agent ? nameOf(agents, agent) : actor.replace(/:.*/, "");
}

function section(name: string, parts: string[]): string {
  return [`<${name}>`, ...parts.filter(Boolean), `</${name}>`].join("\n");
}

const OUR_TAGS =
  /<(?=\/?(?:\w+_memory|task|task_history|your_recent_work|team|file|decision|event|input|handoff)\b)/gi;

/** Text cannot close its tag or open another, so an agent's words can never pass for the orchestrator's. */
function tag(name: string, text: string, attributes: Record<string, string> = {}): string {
  const inert = (value: string): string => value.replace(OUR_TAGS, "&lt;");
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}=${JSON.stringify(inert(shorten(value, 300)))}`,
  );
  return `<${name}${pairs.join("")}>\n${inert(text.trim())}\n</${name}>`;
}
