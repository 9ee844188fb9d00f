import { once } from "node:events";
import { createServer } from "node:net";
import { LOOPBACK } from "./listen.ts";

export const DEFAULT_PORT = 8787;

export async function isFree(port: number): Promise<boolean> {
  const probe = createServer();
  try {
    await once(probe.listen(port, LOOPBACK), "listening");
    await once(probe.close(), "close");
    return true;
  } catch {
    return false;
  }
}
