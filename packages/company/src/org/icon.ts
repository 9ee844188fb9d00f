import { nameOfEmoji } from "../emoji.ts";
import type { Field } from "../markdown/field.ts";
import { type Findings, quoted } from "../problem.ts";
import { type Role, settingIn } from "./role.ts";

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
  const name = nameOfEmoji(setting);
  return name ? `:${name}:` : null;
}
