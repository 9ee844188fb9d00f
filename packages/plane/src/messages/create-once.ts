import { Task } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { isRefused } from "../commit.ts";
import { type Database, queryRow } from "../database.ts";
import { taskWhere } from "../fragments.ts";
import { createTask, type Drafting } from "../tasks.ts";
import type { Cause } from "../transact.ts";
import { recording } from "./receive.ts";

/** Creates a task once for each cause. A repeat gets that task as it now stands. */
export async function createTaskOnce(database: Database, origin: Cause, draft: Drafting): Promise<Task> {
  const key = origin.cause;
  const made = taskWhere(
    sql`id = (select (effects->>'task')::integer from agent_os.messages where key = ${key})`,
  );
  const earlier = await queryRow(
    database.session,
    z.object({ task: Task.nullable() }),
    sql`select ${made} as task`,
  );
  if (earlier.task) return earlier.task;
  try {
    return await createTask(database, origin, draft, ({ id, createdAt }, session) => [
      recording(session, { key, ref: key, saidAt: createdAt }, "", { task: id, resumed: [] }),
    ]);
  } catch (error) {
    // Another delivery won the race; reading again finds its task.
    if (isRefused(error, "duplicate")) return createTaskOnce(database, origin, draft);
    throw error;
  }
}
