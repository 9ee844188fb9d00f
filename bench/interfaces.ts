import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { PRODUCT_ROOT } from "@agent-os/local";
import { percentile, range, timed } from "./measure.ts";
import type { Product } from "./product.ts";

/** The median time of each call that users make, by name, each group led by its baseline. */
export async function timeInterfaces({ api, dir, url }: Product): Promise<Record<string, number>> {
  const node = (...args: string[]): Promise<unknown> =>
    promisify(execFile)(process.execPath, args, { maxBuffer: 1e9 });
  const cli = (...args: string[]): Promise<unknown> =>
    node(join(PRODUCT_ROOT, "packages/cli/src/main.ts"), ...args);
  const calls: [name: string, repeats: number, call: () => Promise<unknown>][] = [
    ["GET /health (baseline)", 31, async () => (await fetch(`${url}/health`)).text()],
    ["POST /api/commands `status`", 31, () => api("/commands", { text: "status" })],
    ["POST /api/tasks", 31, () => api("/tasks", { title: "A task", status: "proposed" })],
    ["GET /api/tasks/:id", 31, () => api("/tasks/T-1")],
    ["GET /api/status", 31, () => api("/status")],
    ["GET /api/events", 31, () => api("/events")],
    ["GET /api/recall", 31, () => api("/recall?q=landing+page+button")],
    ...["decisions", "what do we know about buttons", "context T-1", "trust", "spend", "why T-1"].map(
      (text): [string, number, () => Promise<unknown>] => [
        `POST /api/commands \`${text}\``,
        15,
        () => api("/commands", { text }),
      ],
    ),
    ["node, doing nothing (baseline)", 5, () => node("--eval", "")],
    ["agent-os say status", 5, () => cli("say", "status", "--dir", dir)],
    ["agent-os status", 5, () => cli("status", "--dir", dir)],
    ["agent-os tasks", 5, () => cli("tasks", "--dir", dir)],
    ["agent-os check", 5, () => cli("check", dir)],
  ];
  const medians: Record<string, number> = {};
  for (const [name, repeats, call] of calls) {
    const samples: number[] = [];
    for (const _ of range(repeats)) samples.push(await timed(call));
    medians[name] = percentile(samples, 0.5);
  }
  return medians;
}
