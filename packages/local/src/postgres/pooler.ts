import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { LOOPBACK } from "../listen.ts";
import { type Backend, NamedStatements } from "./named-statements.ts";
import { authentication, fatal, frontendMessages, isIdleAfter, READY } from "./wire.ts";

/** A backend, lent to one client. */
export interface Turn {
  backend: Backend;
  /** `isIdle` is false if the client left in the middle of a transaction. */
  end(isIdle: boolean): Promise<void> | void;
}

export interface Pooler {
  port: number;
  close(): void;
}

/** Query and Sync: the messages that a server answers with ReadyForQuery. */
const REQUEST_ENDS = ["Q", "S"];

/**
 * Pools by transaction and keeps named statements prepared, as Hyperdrive does. A client has a backend to itself from
 * its first request until that backend is idle again.
 */
export async function startPooler(
  password: string,
  takeTurn: (user: string) => Promise<Turn>,
): Promise<Pooler> {
  async function serve(socket: Socket): Promise<void> {
    const statements = new NamedStatements();
    let user = "";
    let isSignedIn = false;
    let request: Buffer[] = [];
    let turn: Turn | undefined;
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
          turn ??= await takeTurn(user);
          const answer = await statements.send(turn.backend, request);
          request = [];
          socket.write(answer);
          if (!isIdleAfter(answer)) continue;
          await turn.end(true);
          turn = undefined;
        }
      }
    } catch (error) {
      socket.write(fatal("08006", `the database cannot be reached: ${(error as Error).message}`));
    } finally {
      socket.end();
      await turn?.end(false);
    }
  }

  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)).on("error", () => {}));
    serve(socket).catch(() => socket.destroy());
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
