import type { Duplex } from "node:stream";
import pg from "pg";
import { LOOPBACK } from "../listen.ts";
import type { Backend } from "./named-statements.ts";
import { startPooler } from "./pooler.ts";
import { answersFrom } from "./wire.ts";

export interface ServerPool {
  url: string;
  close(): Promise<void>;
}

/** Fewer than the 15 that Supabase's session pooler allows a user. */
const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 5_000;

/** Stands in for Hyperdrive before a real server, where a new session for each request would cost more than the request. */
export async function startServerPool(serverUrl: string, password: string): Promise<ServerPool> {
  const pool = new pg.Pool({
    connectionString: serverUrl,
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  const backends = new WeakMap<pg.PoolClient, Backend>();
  // A broken connection fails its own exchange, or is dropped if idle.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  const pooler = await startPooler(password, async () => {
    const client = await pool.connect();
    const backend =
      backends.get(client) ?? backendOn((client as pg.PoolClient & pg.Client).connection.stream);
    backends.set(client, backend);
    // Closing the connection rolls back.
    return { backend, end: (isIdle) => client.release(!isIdle) };
  });
  return {
    url: `postgres://worker:${password}@${LOOPBACK}:${pooler.port}/postgres`,
    close() {
      pooler.close();
      return pool.end();
    },
  };
}

/** `pg` has signed in and set up any encryption. From here on the bytes are passed along unread. */
function backendOn(stream: Duplex): Backend {
  let awaited: PromiseWithResolvers<Buffer> | undefined;
  const lost = (): Error => new Error("the server closed the connection");
  stream.removeAllListeners("data").on(
    "data",
    answersFrom((answer) => awaited?.resolve(answer)),
  );
  stream.on("close", () => awaited?.reject(lost()));
  return {
    prepared: new Map(),
    async exchange(request) {
      if (!stream.writable) throw lost();
      awaited = Promise.withResolvers();
      stream.write(request);
      return awaited.promise;
    },
  };
}
