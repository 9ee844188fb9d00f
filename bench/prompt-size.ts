import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { API_ACTOR } from "@agent-os/core";
import { initCompany, startStack } from "@agent-os/local";
import { createTask } from "@agent-os/plane";
import { untilNoRows } from "./subject.ts";

const TASKS = ["Say hello", "Name one good colour for a button"];

/** For each starter agent's second trivial run: the request's size, and how much of its input the first run had sent. */
export async function measurePrompts(): Promise<{ largest: number; leastCacheable: number }> {
  await using resources = new AsyncDisposableStack();
  const dir = await mkdtemp(join(tmpdir(), "agent-os-bench-"));
  resources.defer(() => rm(dir, { recursive: true, force: true }));
  await initCompany(dir);
  const stack = await startStack({ dir, port: 0, tickEveryMs: null, model: { keepRequests: true } });
  resources.defer(stack.close);

  const measured: { size: number; cacheable: number }[] = [];
  for (const assignee of ["steph", "kai", "bob", "ben"]) {
    for (const title of TASKS) {
      await createTask(stack.owner, { actor: API_ACTOR, cause: "bench" }, () => ({
        title,
        body: "",
        assignee,
        approved: true,
      }));
      await stack.tick();
      await untilNoRows(stack.owner.pool, "select from agent_os.tasks where status <> 'done'");
    }
    const [first, second] = stack.model?.requests.slice(-2) ?? [];
    const [earlier, prefix] = [first, second].map((request) =>
      JSON.stringify([request?.tools, request?.system]),
    );
    const cached = earlier === prefix ? (prefix?.length ?? 0) : 0;
    const input = JSON.stringify([second?.tools, second?.system, second?.messages]).length;
    measured.push({ size: JSON.stringify(second).length, cacheable: cached / input });
  }
  return {
    largest: Math.max(...measured.map(({ size }) => size)),
    leastCacheable: Math.min(...measured.map(({ cacheable }) => cacheable)),
  };
}
