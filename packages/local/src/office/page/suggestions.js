import { html } from "./html.js";
import { Icon } from "./icon.js";
import { useOneAtATime } from "./one-at-a-time.js";
import { go, pathTo } from "./place.js";

export function Suggestions({ view, act }) {
  const { channel, thread, suggestions } = view;
  const { lead, others } = suggestions;
  const { id, isMember } = view.channels.find(({ name }) => name === channel);
  const [isBusy, once] = useOneAtATime(act);
  async function takeLead() {
    await once({ act: "say", thread: lead.thread, text: lead.text });
    go(pathTo(id, lead.thread));
  }
  const chip = (label, request) =>
    html`<button key=${label} class="chip" disabled=${isBusy} onClick=${() => once(request)}>${label}</button>`;
  return html`
    <div class="suggestions" role="group" aria-label="Suggestions">
      ${
        lead &&
        html`<button class="lead" disabled=${isBusy} onClick=${takeLead}>
          <span><small>${lead.hint}</small> ${lead.text}</span>
          <${Icon} name="send" />
        </button>`
      }
      ${others.map((text) => chip(text, { act: "say", thread, text }))}
      ${!isMember && chip("Invite @router", { act: "invite" })}
    </div>`;
}
