import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { titleOf } from "./channels.js";
import { html } from "./html.js";
import { Icon } from "./icon.js";
import { Suggestions } from "./suggestions.js";

/** Writes a new message, or changes `editing` if there is one. */
export function Composer({ view, editing, act, onDone }) {
  const { channel, thread } = view;
  const [text, setText] = useState(editing?.typed ?? "");
  const field = useRef(null);
  useLayoutEffect(() => {
    if (editing) field.current.focus();
  }, [editing]);

  async function submit(event) {
    event.preventDefault();
    if (!text.trim()) return;
    setText("");
    const isStored = await act(
      editing ? { act: "edit", ts: editing.ts, text } : { act: "say", thread, text },
    );
    // Words that were refused come back, ahead of anything typed since.
    if (!isStored) setText((since) => text + since);
    else if (editing) onDone();
  }
  function onKeyDown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
    if (event.key === "Escape") onDone();
  }

  const prompt = thread ? "Reply in plain words" : `Message ${titleOf(channel)}`;
  return html`
    <footer>
      ${
        editing
          ? html`<p class="editing">Editing your message <button class="cancel" onClick=${onDone}>Cancel</button></p>`
          : html`<${Suggestions} ...${{ view, act }} />`
      }
      <form onSubmit=${submit}>
        <textarea ref=${field} rows="1" aria-label="Message" placeholder=${prompt} value=${text}
          onInput=${(event) => setText(event.target.value)} onKeyDown=${onKeyDown} />
        <button aria-label=${editing ? "Save" : "Send"} disabled=${!text.trim()}><${Icon} name="send" /></button>
      </form>
    </footer>`;
}
