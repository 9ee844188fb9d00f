import { affordableOutputTokens, costInMicrodollars, count, type Meter, type RunCaps } from "@agent-os/core";
import type { StoredRun } from "@agent-os/plane";
import type Anthropic from "@anthropic-ai/sdk";
import type { Outcome } from "./final-report.ts";
import { estimateTokens, type ModelReply, type ModelRequest } from "./model.ts";

/** Frozen when the run starts. The model's thinking blocks are bound to the prompt that came before them. */
export interface Run extends StoredRun {
  prompt: { own: string; tools: Anthropic.Tool[]; caps: RunCaps };
  messages: Anthropic.MessageParam[];
}

const LONG_CONVERSATION_TOKENS = 120_000;
/** An agent that is allowed fewer turns than this is not meant to do long work. */
const MIN_TURNS_TO_HAND_OFF = 3;
const MAX_REPLY_TOKENS = 16_000;
/** Thinking counts as output, so a smaller allowance would buy no answer. */
const MIN_REPLY_TOKENS = 1_024;
/** With a lane's shift, this stays inside an alarm's 15 minutes. */
const MAX_CALL_MS = 10 * 60_000;

export function nextRequest(run: Run): { request: ModelRequest; timeoutMs: number } {
  const { model, shared, prompt, messages } = run;
  const request: ModelRequest = {
    model,
    max_tokens: Math.min(MAX_REPLY_TOKENS, affordableTokens(run)),
    tools: prompt.tools,
    // Each block ends at a cache breakpoint: what the company shares, then what is this agent's own.
    system: [shared.text, prompt.own].map((text) => ({
      type: "text",
      text,
      cache_control: { type: "ephemeral" },
    })),
    messages,
    cache_control: { type: "ephemeral" },
  };
  return { request, timeoutMs: Math.min(MAX_CALL_MS, remainingMs(run)) };
}

/** The cap that rules out another model call, if any does. */
export function capReached(run: Run): { outcome: Outcome; cap: string } | null {
  const { turns, minutes, dollars } = run.prompt.caps;
  if (remainingMs(run) <= 0) return { outcome: "timed out", cap: count(minutes, "minute") };
  const outcome = run.meter.turns === 0 ? "failed" : "partial";
  if (run.meter.turns >= turns) return { outcome, cap: count(turns, "turn") };
  return affordableTokens(run) < MIN_REPLY_TOKENS ? { outcome, cap: `$${dollars}` } : null;
}

export function metered({ meter, model }: Run, { usage, elapsedMs, servedBy, stop }: ModelReply): Meter {
  return {
    ...meter,
    turns: meter.turns + (stop === "interrupted" ? 0 : 1),
    inputTokens: meter.inputTokens + usage.inputTokens,
    outputTokens: meter.outputTokens + usage.outputTokens,
    cacheReadTokens: meter.cacheReadTokens + usage.cacheReadTokens,
    cacheWriteTokens: meter.cacheWriteTokens + usage.cacheWriteTokens,
    microdollars: meter.microdollars + costInMicrodollars(model, usage),
    activeMs: meter.activeMs + elapsedMs,
    servedBy: servedBy ?? meter.servedBy,
  };
}

/** Time for the agent to leave a handoff while it still can. Caps on money and time end the work instead. */
export function isNearLimit(run: Run): boolean {
  const { meter, prompt, messages } = run;
  const isOnLastTurn = meter.turns >= MIN_TURNS_TO_HAND_OFF && meter.turns >= prompt.caps.turns - 1;
  return isOnLastTurn || (meter.turns > 0 && estimateTokens(messages) > LONG_CONVERSATION_TOKENS);
}

function affordableTokens({ model, shared, prompt, messages, meter }: Run): number {
  const left = prompt.caps.dollars * 1_000_000 - meter.microdollars;
  return affordableOutputTokens(
    model,
    estimateTokens(shared.text) + estimateTokens([prompt, messages]),
    left,
  );
}

function remainingMs({ prompt, meter }: Run): number {
  return prompt.caps.minutes * 60_000 - meter.activeMs;
}
