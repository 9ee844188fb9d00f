import { Avatar } from "./avatar.js";
import { SharedFiles } from "./files.js";
import { html } from "./html.js";
import { Icon } from "./icon.js";
import { useOneAtATime } from "./one-at-a-time.js";
import { go } from "./place.js";
import { isUnread } from "./unread.js";

/** `threadPath` is given in a channel, where a message leads to its thread. */
export function Message({ message, channel, threadPath, act, onEdit }) {
  const { ts, author, footer, buttons, replies, problem } = message;
  const [isBusy, once] = useOneAtATime(act);
  const button = ({ label, style }) => html`
    <button class=${style} disabled=${isBusy} onClick=${() => once({ act: "press", ts, label })}>${label}</button>`;

  return html`
    <article class="message" aria-label=${author.name}>
      <${Avatar} author=${author} />
      <div class="content">
        <div class="byline">
          <strong>${author.name}</strong>
          ${["agent", "app"].includes(author.kind) && html`<span class="kind">${author.kind}</span>`}
          <${Time} ts=${ts} />
          ${message.isEdited && html`<span>edited</span>`}
          <${Tools} ...${{ message, threadPath, act, onEdit }} />
        </div>
        <div class=${footer ? "card" : undefined}>
          <div class="prose" dangerouslySetInnerHTML=${{ __html: message.html }} />
          ${footer && html`<p class="footer">${footer}</p>`}
          ${buttons.length > 0 && html`<div class="buttons">${buttons.map(button)}</div>`}
        </div>
        <${SharedFiles} files=${message.files} />
        <${Reactions} message=${message} act=${act} />
        ${problem && html`<p class="problem" role="alert">${problem}</p>`}
        ${replies && html`<${Replies} ...${replies} channel=${channel} thread=${ts} path=${threadPath} />`}
      </div>
    </article>`;
}

function Time({ ts }) {
  const time = new Date(Number(ts) * 1000);
  const day = time.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  const words = time.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
  return html`<time datetime=${time.toISOString()}>${words}</time>`;
}

function Tools({ message, threadPath, act, onEdit }) {
  const { ts, author, reactions } = message;
  const isLiked = reactions.some(({ name, isYours }) => name === "+1" && isYours);
  const tool = (icon, label, onClick) =>
    html`<button aria-label=${label} title=${label} onClick=${onClick}><${Icon} name=${icon} /></button>`;
  return html`
    <span class="tools">
      ${
        author.kind === "you"
          ? [
              tool("edit", "Edit", () => onEdit(message)),
              tool("remove", "Delete", () => confirm("Delete this message?") && act({ act: "remove", ts })),
            ]
          : tool("like", "React with 👍", () => act({ act: "react", ts, name: "+1", remove: isLiked }))
      }
      ${threadPath && tool("reply", "Reply in thread", () => go(threadPath))}
    </span>`;
}

function Reactions({ message: { ts, reactions }, act }) {
  const reaction = ({ name, emoji, count, isYours }) => html`
    <button class="reaction" aria-pressed=${isYours} onClick=${() => act({ act: "react", ts, name, remove: isYours })}>
      ${emoji} ${count}
    </button>`;
  return reactions.length > 0 && html`<div class="reactions">${reactions.map(reaction)}</div>`;
}

function Replies({ count, latest, channel, thread, path }) {
  const isNew = latest.author.kind !== "you" && isUnread(channel, { ts: latest.ts, thread });
  return html`
    <a class="replies" href=${path}>
      <b>${count} ${count === 1 ? "reply" : "replies"}</b>
      ${isNew && html`<span class="badge">new</span>`}
      <span class="latest">${latest.author.name}: ${latest.preview}</span>
      <${Icon} name="forward" />
    </a>`;
}
