import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import pg from "pg";
import { makeOnce } from "../cache.ts";
import { LOOPBACK } from "../listen.ts";
import { copyEmptyDatabase } from "./empty-database.ts";
import { authentication, fatal, frontendMessages, READY } from "./wire.ts";

export interface EmbeddedPostgres {
  /** Signs in as the owner. Any other role signs in with the same password. */
  url: string;
  close(): Promise<void>;
}

const OWNER = "postgres";
/** Query and Sync: the messages that the server answers with ReadyForQuery. */
const REQUEST_ENDS = ["Q", "S"];
const IDLE = "I".charCodeAt(0);

/**
 * Serves PGlite to many clients. It has a single session, so a client gets that to itself from the first
 * message of a request until the server is idle again. (pglite-socket takes turns by message, which
 * lets one client's Bind meet another's Parse.) The session takes the role that the client signed in with.
 */
export async function startEmbeddedPostgres(folder: string, password: string): Promise<EmbeddedPostgres> {
  const database = await open(folder);
  let lastInLine: Promise<void> = Promise.resolve();
  let role = OWNER;

  async function takeTurn(user: string): Promise<() => void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const ahead = lastInLine;
    lastInLine = promise;
    await ahead;
    try {
      if (role !== user) await database.exec(`set role ${pg.escapeIdentifier(user)}`);
    } catch (error) {
      resolve();
      throw error;
    }
    role = user;
    return resolve;
  }

  async function serve(socket: Socket): Promise<void> {
    let user = "";
    let isSignedIn = false;
    let request: Buffer[] = [];
    let endTurn: (() => void) | undefined;
    try {
      for await (const message of frontendMessages(socket)) {
        if ("user" in message) {
          user = message.user;
          socket.write(authentication(3));
        } else if (!isSignedIn) {
          isSignedIn = message.bytes.toString("utf8", 5) === `${password}\0`;
          if (!isSignedIn) return void socket.write(fatal("28P01", "password authentication failed"));
          socket.write(Buffer.concat([authentication(0), READY]));
        } else if (message.type === "X") {
          return;
        } else if (request.push(message.bytes) && REQUEST_ENDS.includes(message.type)) {
          endTurn ??= await takeTurn(user);
          // The answer is a view of memory that the next request reuses, so it is copied.
          const answer = Buffer.from(await database.execProtocolRaw(Buffer.concat(request)));
          request = [];
          socket.write(answer);
          if (answer.at(-1) !== IDLE) continue;
          endTurn();
          endTurn = undefined;
        }
      }
    } finally {
      socket.end();
      if (endTurn) await database.exec("rollback").finally(endTurn);
    }
  }

  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)).on("error", () => {}));
    serve(socket).catch(() => socket.destroy());
  });
  await once(server.listen(0, LOOPBACK), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    url: embeddedUrl(port, password),
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await takeTurn(OWNER);
      await database.close();
    },
  };
}

export function embeddedUrl(port: number, password: string): string {
  return `postgres://${OWNER}:${password}@${LOOPBACK}:${port}/postgres`;
}

async function open(folder: string): Promise<PGlite> {
  await makeOnce(folder, copyEmptyDatabase);
  return PGlite.create(folder, { extensions: { vector } });
}
