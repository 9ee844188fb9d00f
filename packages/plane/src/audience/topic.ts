import {
  type Consent,
  consentReceipt,
  ExposedChannel,
  isWithinEarshot,
  nothingToAllow,
  parseConsent,
  WITHHELD,
} from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow } from "../database.ts";
import { jsonOf, list, NOW } from "../fragments.ts";
import type { Answer, Topic, TopicExchange } from "../messages/topic.ts";
import { exposedChannels } from "../schema/index.ts";

export const audienceTopic: Topic = (exchange) => {
  const consent = parseConsent(exchange.message.text);
  return consent && isWithinEarshot(exchange) ? answer(exchange, consent) : null;
};

const Found = z.object({
  known: ExposedChannel.extend({ saidAt: z.coerce.date().nullable() }).nullable(),
  queues: z.array(z.string()),
});
const IS_WITHHELD = sql`starts_with(last_error, ${WITHHELD}) and holder is null and not parked`;

async function answer({ message, change, session }: TopicExchange, consent: Consent): Promise<Answer> {
  const { allowed } = consent;
  const { known, queues } = await queryRow(
    session,
    Found,
    sql`select ${list(sql`select distinct queue from agent_os.jobs where ${IS_WITHHELD}`)} as queues,
      (select ${jsonOf(exposedChannels)} from agent_os.exposed_channels
        where lower(${consent.channel}) in (lower(channel), name) limit 1) as known`,
  );
  if (!known || (consent.exposure && consent.exposure !== known.exposure)) {
    return { reply: nothingToAllow(consent) };
  }
  if (allowed && known.saidAt && known.saidAt > message.saidAt) {
    return { reply: "That arrived after your later word on the channel, so nothing changed." };
  }
  const { channel, exposure } = known;
  change.record(allowed ? "channel.allowed" : "channel.disallowed", { data: { channel, exposure } });
  const recording = sql`
    update agent_os.exposed_channels set allowed = ${allowed}, said_at = greatest(said_at, ${message.saidAt})
    where channel = ${channel} and exposure = ${exposure}
      and (not ${allowed} or said_at is null or said_at <= ${message.saidAt})
    returning channel`;
  const releasing = sql`update agent_os.jobs set due_at = ${NOW}, last_error = null where ${IS_WITHHELD}`;
  return {
    reply: consentReceipt(known, allowed),
    alongside: [
      // If the row changed since it was read, the message is answered again.
      { statement: recording, orRefuse: "stale task" },
      ...(allowed ? [{ statement: releasing, wakes: queues }] : []),
    ],
  };
}
