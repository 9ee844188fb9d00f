import emoji from "emoji-datasource/emoji.json" with { type: "json" };
import type { Field } from "../markdown/field.ts";
import { type Findings, quoted } from "../problem.ts";
import { type Role, settingIn } from "./role.ts";

/** By code points. This is the table that Slack uses; others call 🤖 `robot`, which Slack does not know. */
const SHORTCODES = new Map(emoji.map((one) => [one.unified.replaceAll("-FE0F", ""), one.short_name]));

/** Slack's `:shortcode:` or an https URL. Avatar URL wins over Avatar. */
export function readIcon({ fields }: Role, findings: Findings): string | null {
  for (const field of [fields.get("avatarurl"), fields.get("avatar")]) {
    if (!field) continue;
    const icon = iconIn(field);
    if (icon) return icon;
    const advice = "Use one emoji, a :shortcode: or an https URL.";
    findings.warn(field.line, `Slack cannot show the avatar ${quoted(field.value)}. ${advice}`);
  }
  return null;
}

function iconIn(field: Field): string | null {
  const url = /https:\/\/[^\s<>()`"]+/.exec(field.value)?.[0];
  if (url) return URL.canParse(url) ? url : null;
  const setting = settingIn(field);
  if (/^:[\w+-]+:$/.test(setting)) return setting.toLowerCase();
  const codePoints = [...setting.replace(/\p{Emoji_Modifier}|\uFE0F/gu, "")].map((character) =>
    character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0"),
  );
  const name = SHORTCODES.get(codePoints.join("-"));
  return name ? `:${name}:` : null;
}
