import { once } from "node:events";
import type { IncomingMessage, RequestOptions } from "node:http";
import { json } from "node:stream/consumers";

/** One request for JSON. Starting `fetch` would take longer than the rest of a short command. */
export async function send(
  address: URL,
  { body, ...options }: RequestOptions & { body?: string | undefined },
): Promise<{ status: number; answer: unknown }> {
  const { request } = await (address.protocol === "https:" ? import("node:https") : import("node:http"));
  const sending = request(address, options).end(body);
  // A later failure also ends the response, which leaves no answer.
  sending.on("error", () => {});
  const [response] = (await once(sending, "response")) as [IncomingMessage];
  return { status: response.statusCode ?? 0, answer: await json(response).catch(() => undefined) };
}
