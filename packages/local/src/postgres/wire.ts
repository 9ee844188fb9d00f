import type { Socket } from "node:net";

// As much of Postgres's wire protocol as it takes to sign a client in and find the ends of its requests.

const PROTOCOL_3 = 196_608;
const MAX_STARTUP_BYTES = 10_000;

export function backendMessage(type: string, body: Buffer): Buffer {
  const head = Buffer.alloc(5, type);
  head.writeInt32BE(body.length + 4, 1);
  return Buffer.concat([head, body]);
}

export function authentication(code: number): Buffer {
  return backendMessage("R", Buffer.from([0, 0, 0, code]));
}

export const READY: Buffer = backendMessage("Z", Buffer.from("I"));

export function fatal(code: string, message: string): Buffer {
  return backendMessage("E", Buffer.from(`SFATAL\0C${code}\0M${message}\0\0`));
}

export type FrontendMessage = { type: "startup"; user: string } | { type: string; bytes: Buffer };

export async function* frontendMessages(socket: Socket): AsyncGenerator<FrontendMessage> {
  const chunks = socket[Symbol.asyncIterator]();
  let buffered = Buffer.alloc(0);
  async function fill(length: number): Promise<boolean> {
    const parts = [buffered];
    for (let size = buffered.length; size < length; ) {
      const { done, value } = await chunks.next();
      if (done) return false;
      parts.push(value);
      size += value.length;
    }
    if (parts.length > 1) buffered = Buffer.concat(parts);
    return true;
  }

  // Until the startup message, a message has no type byte.
  let typeBytes = 0;
  while (await fill(typeBytes + 4)) {
    const length = typeBytes + buffered.readInt32BE(typeBytes);
    if (length < typeBytes + 4 || (typeBytes === 0 && length > MAX_STARTUP_BYTES) || !(await fill(length)))
      return;
    const bytes = buffered.subarray(0, length);
    buffered = buffered.subarray(length);
    if (typeBytes === 1) {
      yield { type: bytes.toString("latin1", 0, 1), bytes };
    } else if (bytes.readInt32BE(4) === PROTOCOL_3) {
      typeBytes = 1;
      const fields = bytes.toString("utf8", 8).split("\0");
      yield { type: "startup", user: fields[fields.indexOf("user") + 1] ?? "" };
    } else {
      // A request for encryption, which loopback does without.
      socket.write("N");
    }
  }
}
