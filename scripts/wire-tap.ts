import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Stands between the Workers and Postgres, to count what passes and to put distance between them. */
export interface WireTap extends Disposable {
  /** For `connectThrough`. */
  through(databaseUrl: string): Promise<string>;
  statements: number;
  readonly openConnections: number;
  /** Added to each statement's round trip. Signing in is not delayed, since Hyperdrive answers that at the edge. */
  delayMs: number;
}

const SYNC = Buffer.from("S\0\0\0\x04");
const SIMPLE_QUERY = "Q".charCodeAt(0);

export function wireTap(): WireTap {
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true });
  const tap: WireTap = {
    statements: 0,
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
    let isMidStatement = false;
    client.on("data", (chunk: Buffer) => {
      // A client waits for each answer, so a statement's last byte is also the last of a chunk.
      const isWhole = !isMidStatement && chunk[0] === SIMPLE_QUERY;
      const endsStatement = isWhole || chunk.subarray(-SYNC.length).equals(SYNC);
      isMidStatement = !endsStatement && (isMidStatement || chunk[0] === "P".charCodeAt(0));
      if (endsStatement) tap.statements++;
      if (endsStatement && tap.delayMs > 0) setTimeout(() => database.write(chunk), tap.delayMs);
      else database.write(chunk);
    });
    database.pipe(client);
    client.on("error", () => {}).on("close", () => clients.delete(client) && database.destroy());
    database.on("error", () => client.destroy());
  }
  return tap;
}
