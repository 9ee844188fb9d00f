import { type Change, Memory, memoryLabel, notice, replyDestination, type Withdrawal } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Write } from "../commit.ts";
import { queryRow, type Session } from "../database.ts";
import { MEMORY } from "./note.ts";

/** Deleting a message takes back the fact or correction that it made. An edit leaves one that is in use, and says so. */
export async function withdrawingMemory(
  session: Session,
  change: Change,
  { ref, how, place }: Withdrawal,
): Promise<Write[]> {
  const statement = sql`select (
    select ${MEMORY} from agent_os.memories
    where author = 'orchestrator' and source = ${ref} and state in ('active', 'offered') limit 1) as made`;
  const { made } = await queryRow(session, z.object({ made: Memory.nullable() }), statement);
  if (!made) return [];
  const label = memoryLabel(made.id);
  if (made.state === "active") {
    const kept = `${label} still stands as you first wrote it. Say \`forget ${label}\` to drop it.`;
    change.post(
      replyDestination(place),
      notice(
        how === "edited" ? kept : `🧹 You deleted the message that made ${label}, so it no longer stands.`,
      ),
    );
    if (how === "edited") return [];
    change.record("memory.retracted", { data: { memory: made.id } });
  }
  return [{ statement: sql`update agent_os.memories set state = 'retracted' where id = ${made.id}` }];
}
