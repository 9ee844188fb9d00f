import { type Model, workOnTask } from "@agent-os/agent";
import { API_ACTOR, NO_USAGE, Work } from "@agent-os/core";
import { claimJob, createTask, openDatabase } from "@agent-os/plane";
import { now, percentile, range } from "./measure.ts";
import type { Product } from "./product.ts";
import { zipfWriter } from "./recall-seed.ts";
import { AGENTS } from "./subject.ts";

const RUNS = 200;
const WARM_UP = 20;

function noBucket(): never {
  throw new Error("These runs open no file.");
}

/**
 * From a claimed job to its model request: the read of all four tiers with search hits, the assembly and the
 * checkpoint. It runs the runner's own code in this process, as the Workers' role and through the pool.
 */
export async function timeContext({ pooledUrl, stack }: Product): Promise<{ p50: number; p95: number }> {
  // Seeded decisions came by no commit, and the shared prompt is only built again after one.
  await stack.owner.pool.query("update agent_os.company set head = gen_random_uuid(), ticked_at = now()");
  const database = openDatabase(pooledUrl);
  const write = zipfWriter(11);
  const samples: number[] = [];
  for (const index of range(WARM_UP + RUNS)) {
    const assignee = `agent-${index % AGENTS}`;
    const draft = { title: write(3, 6), body: write(5, 30), assignee, approved: true };
    await createTask(database, { actor: API_ACTOR, cause: "bench" }, () => draft);
    const { lease } = await claimJob(database.session, `agent:${assignee}`, "bench", null);
    const work = Work.parse(lease?.work);
    if (!lease || work.kind !== "run") throw new Error("The task's run could not be claimed.");
    const startedAt = now();
    const model: Model = async () => {
      samples.push(now() - startedAt);
      const content = [{ type: "text" as const, text: write(10, 40), citations: null }];
      return { stop: "end_turn", content, usage: NO_USAGE, servedBy: null, elapsedMs: 0 };
    };
    await workOnTask({ database, lease, work }, model, () => false, noBucket);
  }
  await database.close();
  await stack.owner.pool.query("delete from agent_os.jobs");
  if (samples.length !== WARM_UP + RUNS) throw new Error(`Only ${samples.length} runs reached the model.`);
  const measured = samples.slice(WARM_UP);
  return { p50: percentile(measured, 0.5), p95: percentile(measured, 0.95) };
}
