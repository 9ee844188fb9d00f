import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";

export const LOOPBACK = "127.0.0.1";

export interface Listening {
  url: string;
  server: Server;
  close(): Promise<void>;
}

/** Serves an app to this machine alone. */
export async function listen(
  app: { fetch: Parameters<typeof getRequestListener>[0] },
  port = 0,
): Promise<Listening> {
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    if (isLocal(request)) return void handle(request, response);
    response.writeHead(403).end("Other websites may not use this server. Open its own address instead.");
  });
  await once(server.listen(port, LOOPBACK), "listening");
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    server,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** A foreign Host is DNS rebinding; a foreign Origin is another site's page. */
export function isLocal({ headers: { host = "", origin } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost):\d+$/.test(host) && (origin === undefined || origin === `http://${host}`);
}
