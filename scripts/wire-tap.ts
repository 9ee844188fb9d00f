import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { answersFrom } from "@agent-os/local";

/** Stands between the Workers and Postgres, to count what passes and to put distance between them. */
export interface WireTap extends Disposable {
  /** For `connectThrough`. */
  through(databaseUrl: string): Promise<string>;
  /** Round trips, counted by their answers, so that a prepared statement counts like any other. */
  statements: number;
  bytesFromPostgres: number;
  readonly openConnections: number;
  /** Added to each statement's round trip. Signing in is not delayed, since Hyperdrive answers that at the edge. */
  delayMs: number;
}

export function wireTap(): WireTap {
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true });
  const tap: WireTap = {
    statements: 0,
    bytesFromPostgres: 0,
    delayMs: 0,
    get openConnections() {
      return clients.size;
    },
    async through(databaseUrl) {
      const url = new URL(databaseUrl);
      const upstream = { host: url.hostname, port: Number(url.port), noDelay: true };
      server.on("connection", (client) => relay(client, connect(upstream)));
      await once(server.listen(0, "127.0.0.1"), "listening");
      url.port = `${(server.address() as AddressInfo).port}`;
      return url.href;
    },
    [Symbol.dispose]() {
      server.close();
      for (const client of clients) client.destroy();
    },
  };

  function relay(client: Socket, database: Socket): void {
    clients.add(client);
    let isSignedIn = false;
    const count = answersFrom(() => {
      if (isSignedIn) tap.statements++;
      isSignedIn = true;
    });
    client.pipe(database);
    database.on("data", (chunk: Buffer) => {
      if (isSignedIn && tap.delayMs > 0) setTimeout(() => client.write(chunk), tap.delayMs);
      else client.write(chunk);
      tap.bytesFromPostgres += chunk.length;
      count(chunk);
    });
    client.on("error", () => {}).on("close", () => clients.delete(client) && database.destroy());
    database.on("error", () => client.destroy()).on("end", () => client.end());
  }
  return tap;
}
