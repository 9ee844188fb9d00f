import { oneLine, shorten } from "@agent-os/core";
import type { Block } from "../slack/blocks.ts";
import { APP } from "../slack/directory.ts";
import type { StoredMessage } from "../slack/stored-message.ts";
import { type FileView, viewOfFile } from "./files.ts";
import { escapeHtml, markdownToHtml } from "./markdown.ts";
import { mrkdwnToHtml, mrkdwnToTyped, plainText } from "./mrkdwn.ts";

const PREVIEW_CHARACTERS = 140;

/** A message, ready to draw. Only `html` is markup; the page treats every other field as text. */
export interface MessageView {
  ts: string;
  author: { name: string; icon: string; kind: "you" | "agent" | "app" | "other" };
  html: string;
  files: FileView[];
  preview: string;
  /** The small print, which on a card is the task's status. */
  footer: string;
  buttons: { label: string; style: string | undefined }[];
  reactions: { name: string; emoji: string; count: number; isYours: boolean }[];
  /** What you typed, if the message is yours. */
  typed: string | undefined;
  isEdited: boolean;
}

export function viewOf(message: StoredMessage, orchestrator: string): MessageView {
  const { ts, blocks = [], reactions = [] } = message;
  const named = (mrkdwn: string): string =>
    mrkdwn.replaceAll(`<@${orchestrator}>`, `<@${orchestrator}|@you>`);
  const text = named(message.text);
  const author = authorOf(message, orchestrator);
  const context = blocks.flatMap((block) => (block.type === "context" ? block.elements : []));
  const buttons = blocks.flatMap((block) => (block.type === "actions" ? block.elements : []));
  const files = (message.files ?? []).map(viewOfFile);
  return {
    ts,
    files,
    author,
    html:
      blocks.length > 0
        ? blocks.map((block) => blockToHtml(block, named)).join("")
        : paragraph({ type: "mrkdwn", text }),
    preview: shorten(oneLine(mrkdwnToTyped(text) || (files[0]?.name ?? "")), PREVIEW_CHARACTERS),
    footer: context.map((each) => (each.type === "mrkdwn" ? mrkdwnToTyped : plainText)(each.text)).join(" "),
    buttons: buttons.map(({ text, style }) => ({ label: text.text, style })),
    reactions: reactions.map(({ name, count, users }) => ({
      name,
      count,
      emoji: plainText(`:${name}:`),
      isYours: users.includes(orchestrator),
    })),
    typed: author.kind === "you" ? mrkdwnToTyped(text) : undefined,
    isEdited: message.edited !== undefined && !message.bot_id,
  };
}

/** In the Home tab, small print stays where it is. */
export function homeToHtml(blocks: Block[]): string {
  return blocks
    .map((block) =>
      block.type === "context"
        ? `<small>${block.elements.map(paragraph).join("")}</small>`
        : blockToHtml(block, (mrkdwn) => mrkdwn),
    )
    .join("");
}

function authorOf(message: StoredMessage, orchestrator: string): MessageView["author"] {
  const { user = "", bot_id, username, icon_emoji = "", subtype } = message;
  if (subtype === "tombstone") return { name: "Deleted", icon: "🗑️", kind: "other" };
  if (user === orchestrator) return { name: "You", icon: "", kind: "you" };
  if (!bot_id) return { name: user, icon: "👤", kind: "other" };
  if (!username) return { name: APP.name, icon: "", kind: "app" };
  // An `icon_url` is never fetched: the office makes no request beyond this machine.
  const [emoji = "🤖"] = plainText(icon_emoji).match(/^\p{Extended_Pictographic}.*/u) ?? [];
  return { name: username, icon: emoji, kind: "agent" };
}

function blockToHtml(block: Block, named: (mrkdwn: string) => string): string {
  switch (block.type) {
    case "markdown":
      return markdownToHtml(block.text);
    case "header":
      return `<h2>${escapeHtml(plainText(block.text.text))}</h2>`;
    case "section":
      return [block.text ?? [], block.fields ?? []]
        .flat()
        .map((part) => paragraph({ ...part, text: named(part.text) }))
        .join("");
    case "divider":
      return "<hr>";
    case "context":
    case "actions":
      return "";
  }
}

function paragraph({ type, text }: { type: "mrkdwn" | "plain_text"; text: string }): string {
  return `<div class="typed">${type === "mrkdwn" ? mrkdwnToHtml(text) : escapeHtml(plainText(text))}</div>`;
}
