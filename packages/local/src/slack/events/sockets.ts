import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { z } from "zod";
import { isLocal } from "../../listen.ts";
import { APP } from "../directory.ts";
import { ACK_DEADLINE_MS, type Envelope } from "./post-signed.ts";

const PING_INTERVAL_MS = 10_000;
const Ack = z.object({ envelope_id: z.string() });

/** Slack's end of Socket Mode. */
export class Sockets {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: 1024 * 1024 });
  readonly #tickets = new Set<string>();
  readonly #awaited = new Map<string, () => void>();

  get isConnected(): boolean {
    return this.#server.clients.size > 0;
  }

  /** A path that can be connected to once. */
  issuePath(): string {
    const path = `/link/?ticket=${randomUUID()}`;
    this.#tickets.add(path);
    return path;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (isLocal(request) && this.#tickets.delete(request.url ?? "")) {
      this.#server.handleUpgrade(request, stream, head, (socket) => this.#greet(socket));
    } else {
      stream.on("error", () => stream.destroy()).end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n");
    }
  }

  /** Says whether the app acknowledged it in time. */
  async send({ type, payload, retry }: Envelope): Promise<boolean> {
    const envelope_id = randomUUID();
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const deadline = setTimeout(resolve, ACK_DEADLINE_MS, false);
    this.#awaited.set(envelope_id, () => resolve(true));
    const attempt = { retry_attempt: retry?.attempt ?? 0, retry_reason: retry?.reason ?? "" };
    [...this.#server.clients].at(-1)?.send(JSON.stringify({ envelope_id, type, payload, ...attempt }));
    const isAcknowledged = await promise;
    clearTimeout(deadline);
    this.#awaited.delete(envelope_id);
    return isAcknowledged;
  }

  close(): void {
    for (const socket of this.#server.clients) socket.terminate();
    this.#server.close();
  }

  #greet(socket: WebSocket): void {
    const pings = setInterval(() => socket.ping(), PING_INTERVAL_MS);
    socket.on("close", () => clearInterval(pings));
    socket.on("error", () => socket.terminate());
    socket.on("message", (data) => {
      try {
        this.#awaited.get(Ack.parse(JSON.parse(String(data))).envelope_id)?.();
      } catch {
        socket.close(1007, "Send only acknowledgements: JSON with an envelope_id.");
      }
    });
    const num_connections = this.#server.clients.size;
    socket.send(JSON.stringify({ type: "hello", num_connections, connection_info: { app_id: APP.id } }));
  }
}
