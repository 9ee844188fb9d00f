import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { titleOf } from "./channels.js";
import { AttachButton, ChosenFiles } from "./files.js";
import { html } from "./html.js";
import { Icon } from "./icon.js";
import { Suggestions } from "./suggestions.js";

/** Writes a new message, or changes `editing` if there is one. */
export function Composer({ view, editing, act, onDone }) {
  const { channel, thread } = view;
  const [text, setText] = useState(editing?.typed ?? "");
  const [files, setFiles] = useState([]);
  const attach = (more) => setFiles((chosen) => [...chosen, ...more]);
  const isEmpty = !text.trim() && files.length === 0;
  const field = useRef(null);
  useLayoutEffect(() => {
    if (editing) field.current.focus();
  }, [editing]);

  async function submit(event) {
    event.preventDefault();
    if (isEmpty) return;
    setText("");
    setFiles([]);
    const isStored = await act(
      editing ? { act: "edit", ts: editing.ts, text } : { act: "say", thread, text, files },
    );
    // Words that were refused come back, ahead of anything typed since.
    if (!isStored) {
      setText((since) => text + since);
      attach(files);
    } else if (editing) onDone();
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
      <${ChosenFiles} files=${files} onRemove=${(file) => setFiles(files.filter((other) => other !== file))} />
      <form onSubmit=${submit}>
        <textarea ref=${field} rows="1" aria-label="Message" placeholder=${prompt} value=${text}
          onInput=${(event) => setText(event.target.value)} onKeyDown=${onKeyDown} />
        ${!editing && html`<${AttachButton} onChoose=${attach} />`}
        <button aria-label=${editing ? "Save" : "Send"} disabled=${isEmpty}><${Icon} name="send" /></button>
      </form>
    </footer>`;
}
