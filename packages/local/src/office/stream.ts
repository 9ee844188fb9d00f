import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { type Office, Place, viewAt } from "./view.ts";

/** A burst of changes is drawn once. */
const GATHER_MS = 30;
const RECONNECT_MS = 1_000;

/** Sends the whole view now and after each change, so that a page which reconnects has missed nothing. */
export function streamView(context: Context, office: Office): Response {
  const place = Place.parse(context.req.query());
  return streamSSE(context, async (stream) => {
    let change = Promise.withResolvers<void>();
    const wake = (): void => change.resolve();
    office.workspace.on("change", wake).on("home", wake);
    office.undelivered.on("change", wake);
    stream.onAbort(() => {
      office.workspace.off("change", wake).off("home", wake);
      office.undelivered.off("change", wake);
      wake();
    });
    while (!stream.aborted) {
      change = Promise.withResolvers();
      await stream.writeSSE({ data: JSON.stringify(viewAt(office, place)), retry: RECONNECT_MS });
      await change.promise;
      await stream.sleep(GATHER_MS);
    }
  });
}
