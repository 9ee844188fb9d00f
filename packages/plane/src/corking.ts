import type { Writable } from "node:stream";

/**
 * A query is five protocol messages, which `pg` corks into one write where the socket allows it.
 * Its socket for Workers has no cork, so each query would be five writes and five packets.
 */
export function addCorking(socket: Writable): void {
  if (typeof socket.cork === "function") return;
  socket.cork = (): void => {
    const write = socket.write;
    const held: Buffer[] = [];
    socket.write = (chunk: Buffer): boolean => held.push(chunk) > 0;
    socket.uncork = (): void => {
      socket.write = write;
      socket.write(Buffer.concat(held));
    };
  };
}
