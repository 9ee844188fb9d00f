import { setTimeout as sleep } from "node:timers/promises";
import type { ModelRequest, Reply } from "@agent-os/local";
import type { Random } from "../random.ts";
import { AGENTS } from "../rig/company.ts";
import type { Rig } from "../rig/index.ts";

interface Move {
  tool: string;
  weight: number;
  /** `mark` is a word that no other reply has. */
  input(mark: string, random: Random): Record<string, unknown>;
}

const FINISH: Move = { tool: "finish", weight: 36, input: (mark) => ({ result: `Result ${mark}` }) };

/** What an agent does with its first turn. It finishes with its second. */
export const MOVES: Record<string, Move> = {
  finish: FINISH,
  "finish in part": {
    tool: "finish",
    weight: 4,
    input: (mark) => ({ result: `Half of ${mark}`, outcome: "partial" }),
  },
  fail: {
    tool: "finish",
    weight: 2,
    input: (mark) => ({ result: `No luck with ${mark}`, outcome: "failed" }),
  },
  report: { tool: "report", weight: 10, input: (mark) => ({ text: `Progress ${mark}` }) },
  deliver: { tool: "deliver", weight: 10, input: (mark) => ({ name: `${mark}.txt`, text: `${mark}.txt` }) },
  ask: { tool: "ask_human", weight: 8, input: (mark) => ({ question: `Which colour for ${mark}?` }) },
  "hand off": {
    tool: "hand_off",
    weight: 10,
    input: (mark, random) => ({ to: random.pick(AGENTS), note: `Over ${mark}` }),
  },
  propose: {
    tool: "propose",
    weight: 5,
    input: (mark) => ({ title: `Idea ${mark}`, body: mark, assignee: "kai" }),
  },
  email: {
    tool: "send_email",
    weight: 24,
    input: (mark) => ({
      to: ["ann@customer.test"],
      subject: `Offer ${mark}`,
      text: `Text ${mark}`,
      why: "Asked",
    }),
  },
  "propose a decision": {
    tool: "propose_decision",
    weight: 1,
    input: (mark) => ({ title: `Rule ${mark}`, rule: mark, why: "Tidy" }),
  },
};

const READING = JSON.stringify({ command: "comment", agent: null, when: null, priority: null });

/** Scripts the model, and notes each call that it bills for. */
export function scriptAgents(rig: Rig, random: Random, moves: Move[]): void {
  let replies = 0;
  rig.stack.model?.script(async (request): Promise<Reply> => {
    const { task, agent, isApproved } = subjectOf(request);
    // Some replies use all that they were allowed, which is what could overshoot a budget.
    const outputTokens = random.chance(0.15) ? request.max_tokens : Math.min(400, request.max_tokens);
    const inputTokens = task ? 1_500 : 100;
    const times = { at: Date.now(), companyTime: rig.now() };
    const { model } = request;
    rig.seen.modelCalls.push({ ...times, model, task, agent, isApproved, inputTokens, outputTokens });

    const isFirstTurn = isApproved && request.messages.length === 1;
    const [move = FINISH] = isFirstTurn ? random.shuffled(moves, ({ weight }) => weight) : [];
    const tools = [{ name: move.tool, input: move.input(`r${++replies}`, random) }];
    // A slow reply leaves time for a command or a kill to land in the middle of a run.
    if (random.chance(0.3)) await sleep(random.between(100, 1_000));
    const uncached = { cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
    const usage = { input_tokens: inputTokens, output_tokens: outputTokens, ...uncached };
    return task
      ? { tools, usage }
      : { text: request.output_config?.format ? READING : "All is well.", usage };
  });
}

function subjectOf({ system, messages, tools }: ModelRequest) {
  const opening = tools ? JSON.stringify(messages[0]) : "";
  const task = Number(/<task id=\\"T-(\d+)/.exec(opening)?.[1]) || null;
  const agent = /procedural_memory>\\nYou are [^(]*\((\w+)\)/.exec(JSON.stringify(system ?? ""))?.[1] ?? null;
  if (tools && !(task && agent))
    throw new Error("A run's prompt has changed. Update chaos/workload/agents.ts.");
  return { task, agent, isApproved: task !== null && !opening.includes("it is not approved") };
}
