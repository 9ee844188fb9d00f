import { useRef } from "preact/hooks";
import { html } from "./html.js";
import { Icon } from "./icon.js";

/** A message's files. Each is saved when pressed, and never opened as a page. */
export function SharedFiles({ files }) {
  const link = ({ name, size, url, isPicture }) => html`
    <a class="file" href=${url} download="">
      ${isPicture && html`<img src=${url} alt="" />`}
      <span class="chip"><${Icon} name="file" /><b>${name}</b><small>${size}</small></span>
    </a>`;
  return files.length > 0 && html`<div class="files">${files.map(link)}</div>`;
}

/** The files that will go with the next message. */
export function ChosenFiles({ files, onRemove }) {
  const chip = (file) => html`
    <button class="chip" aria-label=${`Remove ${file.name}`} onClick=${() => onRemove(file)}>
      <b>${file.name}</b><${Icon} name="close" />
    </button>`;
  return files.length > 0 && html`<div class="files chosen">${files.map(chip)}</div>`;
}

export function AttachButton({ onChoose }) {
  const input = useRef(null);
  function onChange({ target }) {
    onChoose([...target.files]);
    // Otherwise choosing the same file again would change nothing.
    target.value = "";
  }
  return html`
    <input ref=${input} type="file" multiple hidden onChange=${onChange} />
    <button type="button" class="attach" aria-label="Attach files" onClick=${() => input.current.click()}>
      <${Icon} name="attach" />
    </button>`;
}
