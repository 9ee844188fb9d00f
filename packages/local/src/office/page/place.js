import { useEffect, useState } from "preact/hooks";

export const HOME = "/home";

/** Addresses have the shape of Slack's, so the links in the router's messages work here too. */
export function pathTo(channelId, ts) {
  return `/archives/${channelId}${ts ? `/p${ts.replace(".", "")}` : ""}`;
}

export function go(path) {
  if (path === location.pathname) return;
  history.pushState(null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** The channel id and the thread that the address names. Either may be empty. */
export function usePlace() {
  const [path, setPath] = useState(location.pathname);
  useEffect(() => {
    const update = () => setPath(location.pathname);
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  const [, channel = "", seconds, fraction] = /^\/archives\/(\w+)(?:\/p(\d+)(\d{6}))?/.exec(path) ?? [];
  return { home: path === HOME, channel, thread: seconds ? `${seconds}.${fraction}` : "" };
}

/** Links within the office open in place, and all others in a tab of their own. */
export function followLink(event) {
  const link = event.target.closest("a[href]");
  if (!link || link.hasAttribute("download") || event.metaKey || event.ctrlKey || event.shiftKey) return;
  if (link.origin === location.origin) {
    event.preventDefault();
    go(link.pathname);
  } else {
    link.target = "_blank";
  }
}
