import { render } from "preact";
import { useState } from "preact/hooks";
import { Composer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { Header } from "./header.js";
import { Home } from "./home.js";
import { html } from "./html.js";
import { followLink, usePlace } from "./place.js";
import { request, STOPPED, useView } from "./server.js";
import { markRead } from "./unread.js";

const PAGE_SIZE = 50;

function Office() {
  const place = usePlace();
  const placeKey = `${place.channel} ${place.thread}`;
  const [limits, setLimits] = useState({});
  const [problem, setProblem] = useState(undefined);
  const limit = limits[placeKey] ?? PAGE_SIZE;
  const { view, isLive } = useView(place, limit);
  if (!view) return !isLive && html`<p class="problem" role="alert">${STOPPED}</p>`;

  const isHome = view.homeHtml !== undefined;
  if (!isHome) markRead(view);
  const channelId = view.channels.find(({ name }) => name === view.channel).id;
  const onEarlier = () => setLimits({ ...limits, [placeKey]: limit + PAGE_SIZE });
  async function act(fields) {
    const answer = await request({ channel: view.channel, ...fields });
    setProblem(answer.problem);
    return answer.isStored;
  }
  const alert = isLive ? problem : STOPPED;
  return html`
    <div class="phone" onClick=${followLink}>
      ${view.bannerHtml && html`<aside class="banner" dangerouslySetInnerHTML=${{ __html: view.bannerHtml }} />`}
      <${Header} view=${view} channelId=${channelId} isHome=${isHome} />
      ${alert && html`<p class="problem" role="alert" onClick=${() => setProblem(undefined)}>${alert}</p>`}
      ${isHome ? html`<${Home} homeHtml=${view.homeHtml} act=${act} />` : html`<${Room} key="${view.channel} ${view.thread}" ...${{ view, channelId, act, onEarlier }} />`}
    </div>`;
}

/** One channel or thread. Leaving it drops its scroll position and any edit. */
function Room({ view, channelId, act, onEarlier }) {
  const [editing, setEditing] = useState(null);
  return html`
    <${Conversation} ...${{ view, channelId, act, onEarlier }} onEdit=${setEditing} />
    <${Composer} key=${editing?.ts} ...${{ view, editing, act }} onDone=${() => setEditing(null)} />`;
}

render(html`<${Office} />`, document.body);
