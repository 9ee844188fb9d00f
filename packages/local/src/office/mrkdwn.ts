import { emojiNamed } from "@agent-os/company";
import { APP } from "../slack/directory.ts";
import { SKIN_TONES } from "../slack/encode-typed.ts";
import { escapeHtml, isSafeLink } from "./markdown.ts";

const MARKUP = /<([^<>|]+)(?:\|([^<>]*))?>/g;
const SPAN =
  /```([^`]+)```|`([^`\n]+)`|<([^<>|]+)(?:\|([^<>]*))?>|(?<![\w*_~:])([*_~])(?=\S)([^*_~\n]+)(?<=\S)\5(?!\w)/g;
const TAGS: Record<string, string> = { "*": "strong", _: "em", "~": "s" };

/** Slack's own format, which is what people's messages are stored in. */
export function mrkdwnToHtml(text: string): string {
  let html = "";
  let position = 0;
  for (const span of text.matchAll(SPAN)) {
    html += escapeHtml(plainText(text.slice(position, span.index))) + spanToHtml(span);
    position = span.index + span[0].length;
  }
  return html + escapeHtml(plainText(text.slice(position)));
}

/** The text as it was typed, for editing and for previews. */
export function mrkdwnToTyped(text: string): string {
  return plainText(text.replace(MARKUP, (_, target: string, label?: string) => labelOf(target, label)));
}

/** A `plain_text` object: entities and emoji, and no markup. */
export function plainText(text: string): string {
  const toned = text.replace(/:skin-tone-([2-6]):/g, (_, tone) => SKIN_TONES[tone - 2] ?? "");
  return toned
    .replace(/:([\w+-]+):/g, (code, name) => emojiNamed(name) ?? code)
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}

function spanToHtml([, block, code, target, label, marker = "", inner = ""]: RegExpExecArray): string {
  if (block) return `<pre>${escapeHtml(mrkdwnToTyped(block).trim())}</pre>`;
  if (code) return `<code>${escapeHtml(mrkdwnToTyped(code))}</code>`;
  if (!target) return `<${TAGS[marker]}>${mrkdwnToHtml(inner)}</${TAGS[marker]}>`;
  const words = escapeHtml(plainText(labelOf(target, label)));
  if (/^[@#!]/.test(target)) return `<mark>${words}</mark>`;
  return isSafeLink(target) ? `<a href="${escapeHtml(target.replaceAll("&amp;", "&"))}">${words}</a>` : words;
}

function labelOf(target: string, label: string | undefined): string {
  if (target === `@${APP.user}`) return `@${APP.name}`;
  if (target.startsWith("!")) return `@${target.slice(1)}`;
  return label && target.startsWith("#") ? `#${label}` : label || target;
}
