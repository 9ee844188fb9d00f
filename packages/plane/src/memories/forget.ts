import { describeForgetting, memoryLabel, respond } from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow } from "../database.ts";
import { list } from "../fragments.ts";
import { conversationOf } from "../messages/conversation.ts";
import type { Answer, TopicExchange } from "../messages/topic.ts";
import { findMemories, retiring } from "./note.ts";

const Readers = z.object({
  readers: z.array(z.object({ agent: z.string(), task: z.int() })),
  total: z.int(),
});

export async function forget(exchange: TopicExchange, named: number | null): Promise<Answer> {
  const { situation, change, session } = exchange;
  const ids = named ? [named] : await lastMentioned(exchange);
  // With no memory in sight, "forget that" in a task's thread is said to its agent.
  if (ids.length === 0 && situation.task) return respond(exchange);
  if (ids.length !== 1) {
    const choices = ids.length > 1 ? ids.map(memoryLabel).join(" or ") : "one from `what do we know about …`";
    return { reply: `Forget which? Say \`forget\` and its id: ${choices}.`, mentioned: ids };
  }
  const [memory] = await findMemories(session, ids);
  if (memory?.state !== "active") {
    return {
      reply: memory
        ? `${memoryLabel(memory.id)} is not in use: it is ${memory.state}.`
        : "There is no such memory. Find it with `what do we know about …`.",
    };
  }
  const runs = sql`from agent_os.runs where memories_read @> array[${memory.id}::integer]`;
  const latest = sql`select json_build_object('agent', agent, 'task', task) ${runs} order by started_at desc limit 10`;
  const readers = await queryRow(
    session,
    Readers,
    sql`select ${list(latest)} as readers, (select count(*)::integer ${runs}) as total`,
  );
  return {
    reply: describeForgetting(memory, readers, situation.agents),
    alongside: retiring(session, change, ids, "forgotten"),
  };
}

/** The memories in our last answer here, unless the orchestrator has since spoken of the task. */
async function lastMentioned({ message, situation, session }: TopicExchange): Promise<number[]> {
  const statement = sql`select coalesce((
    select effects->'mentioned' from agent_os.messages
    where effects->>'conversation' = ${conversationOf(message)} and said_at >= ${situation.task?.lastWordAt ?? new Date(0)}
    order by said_at desc limit 1), '[]') as ids`;
  return (await queryRow(session, z.object({ ids: z.array(z.int()) }), statement)).ids;
}
