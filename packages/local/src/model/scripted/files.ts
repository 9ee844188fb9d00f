import { literal, oneLine, shorten } from "@agent-os/core";
import type { Answer } from "../answer.ts";
import type { Scene, ToolOutcome } from "./scene.ts";
import { NEGATION, plain } from "./words.ts";

const ASKS_FOR_FILE = /\b(?:as|in|into|me|deliver|attach) an? (?:\w+ )?(?:file|attachment)\b/;
const NAMED_FILE = /[\p{L}\p{N}_-]+\.(?:md|txt)\b/u;
const QUOTED_CHARACTERS = 120;

export function asksForFile(request: string): boolean {
  return request
    .split(/[,.;!]\s/)
    .some((clause) => ASKS_FOR_FILE.test(plain(clause)) && !NEGATION.test(plain(clause)));
}

/** The script writes only Markdown, whatever format was asked for. */
export function fileNameFor({ task }: Scene, request: string): string {
  return NAMED_FILE.exec(request)?.[0] ?? `${task.id}.md`;
}

/** Calls that open each new attachment, unless that has been done. */
export function openingAttachments({ attachments, outcomes, tools }: Scene): Answer | undefined {
  if (attachments.length === 0 || !tools.includes("open") || outcomes.some(isOpening)) return undefined;
  const calls = attachments.map((id) => ({ name: "open", input: { id } }));
  return { thinking: "The script's next step is open.", tools: calls };
}

/** A line on each attachment that was opened. */
export function remarksOnAttachments({ outcomes }: Scene): string {
  return outcomes.filter(isOpening).map(remarkOn).join("\n\n");
}

function isOpening({ tool }: ToolOutcome): boolean {
  return tool === "open";
}

function remarkOn({ result, failed }: ToolOutcome): string {
  if (failed) return literal(result.replace(/ Say so.*/, ""));
  const name = literal(/^F-\d+ (.*) \(/.exec(result)?.[1] ?? "the file");
  const text = /^<file.*>\n(.+)/m.exec(result)?.[1];
  return text
    ? `I opened ${name}. It begins “${literal(shorten(oneLine(text), QUOTED_CHARACTERS))}”.`
    : `I opened ${name}. It takes a real model to say what is in it.`;
}
