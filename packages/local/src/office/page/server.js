import { useEffect, useState } from "preact/hooks";

export const STOPPED = "The office is not running. Start it again in the terminal.";

/** The server's latest View (see ../view.ts) of a place, and whether it is still being kept up to date. */
export function useView({ home, channel, thread }, limit) {
  const [view, setView] = useState(null);
  const [isLive, setIsLive] = useState(true);
  const isVisible = useIsVisible();
  useEffect(() => {
    // A browser allows six connections to a server, so tabs in the background give theirs up.
    if (!isVisible) return;
    const source = new EventSource(`/office/view?${new URLSearchParams({ home, channel, thread, limit })}`);
    source.onmessage = ({ data }) => {
      setView(JSON.parse(data));
      setIsLive(true);
    };
    source.onerror = () => setIsLive(false);
    return () => source.close();
  }, [home, channel, thread, limit, isVisible]);
  return { view, isLive };
}

function useIsVisible() {
  const [isVisible, setIsVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setIsVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isVisible;
}

/** Asks for an Act (see ../acts.ts). Resolves to whether it was stored, and any problem to show. */
export async function request(act) {
  try {
    const response = await (act.files?.length ? postWithFiles(act) : post(act));
    return { isStored: response.ok, ...(await response.json()) };
  } catch {
    return { isStored: false, problem: STOPPED };
  }
}

function post(act) {
  const headers = { "content-type": "application/json" };
  return fetch("/office/acts", { method: "POST", headers, body: JSON.stringify(act) });
}

function postWithFiles({ files, ...fields }) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value ?? "");
  for (const file of files) body.append("files", file);
  return fetch("/office/files", { method: "POST", body });
}
