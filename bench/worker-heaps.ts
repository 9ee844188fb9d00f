import { on, once } from "node:events";
import { WebSocket } from "ws";
import { z } from "zod";

const Targets = z.array(z.object({ webSocketDebuggerUrl: z.url() }));
const Answer = z.object({
  id: z.int().optional(),
  result: z.object({ usedSize: z.number().optional() }).optional(),
});

/** The megabytes that each Worker still holds after a full collection, by its name. */
export async function liveHeaps(inspectorPort: number): Promise<Record<string, number>> {
  const targets = Targets.parse(await (await fetch(`http://127.0.0.1:${inspectorPort}/json`)).json());
  const heaps: Record<string, number> = {};
  for (const { webSocketDebuggerUrl: url } of targets)
    heaps[url.split("-").at(-1) ?? url] = await liveHeap(url);
  return heaps;
}

async function liveHeap(url: string): Promise<number> {
  const socket = new WebSocket(url, { origin: "http://localhost" });
  await once(socket, "open");
  // workerd does not answer a plain request to collect, but a snapshot starts with one.
  socket.send(JSON.stringify({ id: 1, method: "HeapProfiler.takeHeapSnapshot" }));
  for await (const [message] of on(socket, "message", { close: ["close"] })) {
    const { id, result } = Answer.parse(JSON.parse(String(message)));
    if (id === 1) socket.send(JSON.stringify({ id: 2, method: "Runtime.getHeapUsage" }));
    if (!result?.usedSize) continue;
    socket.close();
    return result.usedSize / 2 ** 20;
  }
  throw new Error("The inspector closed without an answer. See workerd's log above.");
}
