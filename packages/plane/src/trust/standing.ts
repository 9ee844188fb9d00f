import {
  type Action,
  type Change,
  CLASSES,
  Colleague,
  enqueueRuling,
  isAbout,
  isStricter,
  promotionOffer,
  Standing,
  type Task,
  trustRuling,
} from "@agent-os/core";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow, type Session } from "../database.ts";
import { COLLEAGUES, list } from "../fragments.ts";
import { readPolicy } from "./policy.ts";

const Standings = z.object({ standings: z.array(Standing), agents: z.array(Colleague) });

export function readStandings(
  session: Session,
  only: { agent?: string | null; class?: string } = {},
): Promise<z.infer<typeof Standings>> {
  const isBlemish = sql`(edited or state in ('rejected', 'returned', 'undone'))`;
  const isClean = sql`(state = 'done' and not edited and level <> 'auto')`;
  const standings = sql`
    select json_build_object('agent', agent, 'class', class,
      'clean', count(*) filter (where ${isClean} and requested_at > blemished_at),
      'approved', count(*) filter (where ${isClean}), 'answered', count(*) filter (where ${isClean} or ${isBlemish}))
    from (
      select *, greatest(
        max(requested_at) filter (where ${isBlemish}) over (partition by agent, class),
        (select max(at) from agent_os.events
          where type = 'trust.demoted' and data->>'agent' = actions.agent and data->>'class' = actions.class),
        '-infinity') as blemished_at
      from agent_os.actions
      where ${only.agent ? sql`agent = ${only.agent}` : sql`true`} and ${only.class ? sql`class = ${only.class}` : sql`true`}
    ) actions group by agent, class order by agent, class`;
  return queryRow(session, Standings, sql`select ${list(standings)} as standings, ${COLLEAGUES} as agents`);
}

/** Call this in the change that completes `action`. */
export async function offerPromotion(
  session: Session,
  change: Change,
  task: Task,
  action: Action,
): Promise<void> {
  if (action.level === "auto" || action.edited) return;
  const {
    standings: [standing],
    agents,
  } = await readStandings(session, action);
  if (!standing) return;
  const sender = task.outside?.sender?.toLowerCase();
  const toSender = action.request.recipients?.every((address) => address.toLowerCase() === sender) ?? false;
  const subject = { agent: action.agent, class: action.class, toSender };
  const withThisOne = { ...standing, clean: standing.clean + 1 };
  const offer = promotionOffer(await readPolicy(session), change.origin.at, withThisOne, subject, agents);
  if (offer) change.post({ named: "ops" }, { ...offer, ping: "wanted" });
}

/** Takes back whatever lets these agents act unasked in these classes. It binds at once, before git has it. */
export async function demote(
  session: Session,
  change: Change,
  grants: { agent: string; class: string }[],
): Promise<void> {
  if (grants.length === 0) return;
  const { committed, pending } = await readPolicy(session);
  const { agents } = await queryRow(
    session,
    z.object({ agents: z.array(Colleague) }),
    sql`select ${COLLEAGUES} as agents`,
  );
  const rules = [...committed, ...pending.flatMap(({ adds }) => adds ?? [])].flatMap(
    (source) => source.rules,
  );

  for (const { agent, class: name } of new Map(
    grants.map((grant) => [`${grant.agent} ${grant.class}`, grant]),
  ).values()) {
    // Even with nothing to take back, the clean record starts again.
    change.record("trust.demoted", { data: { agent, class: name } });
    const own = rules.filter((rule) => isAbout(rule, agent, name));
    // The new decision supersedes the earned one, which must not turn a ban into a question.
    const isStrictAlready = !isStricter("ask", own.findLast(({ earned }) => earned)?.level ?? "auto");
    const actsUnasked =
      CLASSES[name]?.level === "auto" || own.some(({ level }) => level && isStricter("ask", level));
    if (isStrictAlready || !actsUnasked) continue;
    const trust = { agent, class: name, level: "ask", toSender: false } as const;
    const why = "Demoted, because the orchestrator refused or took back such an action.";
    enqueueRuling(change, trustRuling(trust, why, committed, agents), null, null);
  }
}
