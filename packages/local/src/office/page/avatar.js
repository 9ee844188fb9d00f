import { html } from "./html.js";
import { Icon } from "./icon.js";

export function Avatar({ author: { name, icon, kind } }) {
  if (kind === "app") return html`<img class="avatar" src="/page/icon.svg" alt="" />`;
  if (kind === "you") return html`<span class="avatar you"><${Icon} name="you" /></span>`;
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  return html`<span class="avatar" style=${{ "--hue": hue }} aria-hidden="true">${icon}</span>`;
}
