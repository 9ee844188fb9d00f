import { useEffect } from "preact/hooks";
import { html } from "./html.js";
import { Icon } from "./icon.js";

/** Slack redraws the tab only when it is opened, so the page opens it again while it is watched. */
const REOPEN_MS = 15_000;

/** The app's Home tab, as it last published it. */
export function Home({ homeHtml, act }) {
  useEffect(() => {
    const open = () => document.hidden || act({ act: "open-home", channel: "dm" });
    open();
    const timer = setInterval(open, REOPEN_MS);
    return () => clearInterval(timer);
  }, []);
  return html`
    <main aria-label="Home">
      ${
        homeHtml
          ? html`<div class="home prose" dangerouslySetInnerHTML=${{ __html: homeHtml }} />`
          : html`<div class="empty"><${Icon} name="home" /><p>Asking the app how the company is doing…</p></div>`
      }
    </main>`;
}
