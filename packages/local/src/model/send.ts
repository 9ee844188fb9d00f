import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "./answer.ts";
import { newId } from "./api-error.ts";
import type { Message, StreamEvent } from "./events.ts";

/** A client throws away what it has not yet read when its connection breaks. */
const READ_BEFORE_CUT_MS = 50;

// These write to Node's response, because a web Response cannot break its own connection.

export async function sendEvents(
  response: ServerResponse,
  events: StreamEvent[],
  { cut, streamError }: Answer,
  delayMs: number,
): Promise<void> {
  const sent = cut || streamError ? events.slice(0, Math.ceil(events.length / 2)) : events;
  const error = streamError ? [{ type: "error", error: { type: streamError, message: streamError } }] : [];
  const frames = [...sent, ...error].map(
    (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
  );
  await send(response, "text/event-stream; charset=utf-8", frames, cut, delayMs);
}

export async function sendMessage(
  response: ServerResponse,
  message: Message,
  { cut }: Answer,
  delayMs: number,
): Promise<void> {
  const json = JSON.stringify(message);
  await send(response, "application/json", [cut ? json.slice(0, json.length / 2) : json], cut, delayMs);
}

async function send(
  response: ServerResponse,
  contentType: string,
  frames: string[],
  cut: Answer["cut"],
  delayMs: number,
): Promise<void> {
  response.writeHead(200, { "content-type": contentType, "request-id": newId("req") });
  const writes = delayMs > 0 ? frames : [frames.join("")];
  for (const frame of cut === "at once" ? ["\n"] : writes) {
    if (delayMs > 0) await sleep(delayMs / frames.length, undefined, { ref: false });
    if (response.destroyed) return;
    response.write(frame);
  }
  if (!cut) return void response.end();
  await sleep(READ_BEFORE_CUT_MS);
  response.destroy();
}
