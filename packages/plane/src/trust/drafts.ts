import {
  ActionRequest,
  type Case,
  draftOf,
  isAbout,
  Outside,
  Rule,
  requestRuling,
  rulePreview,
  rulingReceipt,
  writeRule,
} from "@agent-os/core";
import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { queryRow } from "../database.ts";
import { list, NOW } from "../fragments.ts";
import type { Answer, TopicExchange } from "../messages/topic.ts";
import { ruleDrafts } from "../schema/index.ts";
import { readPolicy } from "./policy.ts";

export type DraftChoice = "enforce" | "words only" | "discard";

const Past = z.object({
  agent: z.string(),
  request: ActionRequest.pick({ class: true, recipients: true, amount: true, hold: true }).extend({
    outward: z.boolean().optional(),
  }),
  at: z.coerce.date(),
  outside: Outside.nullable(),
});
const LOOKED_BACK_AT = 5_000;

/** Shows the rule that a decision's words state. Nothing binds until the orchestrator chooses. */
export async function previewRule(
  { situation, session }: TopicExchange,
  words: string,
  rule: Rule,
): Promise<Answer> {
  const since = sql`${NOW} - interval '30 days'`;
  const attempts = sql`
    select json_build_object('agent', agent, 'request', request, 'at', at, 'outside', outside) from (
      select agent, request - 'payload' - 'preview' as request, requested_at as at, task from agent_os.actions
      where requested_at > ${since} and class in ${rule.classes}
      union all
      select substr(actor, 7), jsonb_build_object('class', class), at, task
      from agent_os.events join (values ('task.proposed', 'task.propose'), ('task.handed_off', 'task.hand_off')) kinds (type, class) using (type)
      where at > ${since} and actor like 'agent:%' and class in ${rule.classes}
      order by at desc limit ${LOOKED_BACK_AT}
    ) attempts, lateral (select outside from agent_os.tasks where id = task) tasks order by at`;
  const { past } = await queryRow(
    session,
    z.object({ past: z.array(Past) }),
    sql`select ${list(attempts)} as past`,
  );
  const relevant: Case[] = past.filter(({ agent, request }) => isAbout(rule, agent, request.class));

  const id = crypto.randomUUID();
  const choices = { Yes: "enforce", "Words only": "words only", No: "discard" } satisfies Record<
    string,
    DraftChoice
  >;
  const row = { id, words, rule };
  return {
    reply: rulePreview(rule, await readPolicy(session), relevant, situation.agents),
    buttons: Object.entries(choices).map(([label, choice], index) => ({
      label,
      primary: index === 0,
      press: { text: `rule ${choice}`, preview: id },
    })),
    alongside: [{ statement: session.insert(ruleDrafts).values(row) }],
  };
}

const Draft = z.object({ id: z.uuid(), words: z.string(), rule: Rule });

export async function answerDraft(exchange: TopicExchange, id: string, choice: DraftChoice): Promise<Answer> {
  const { session } = exchange;
  const statement = sql`select (select to_json(rule_drafts) from agent_os.rule_drafts where id = ${id}) as draft`;
  const { draft } = await queryRow(session, z.object({ draft: Draft.nullable() }), statement);
  if (!draft) return { reply: "That draft has already been answered." };

  const spend = session
    .delete(ruleDrafts)
    .where(eq(ruleDrafts.id, draft.id))
    .returning({ id: ruleDrafts.id });
  const alongside = [{ statement: spend, orRefuse: "stale task" as const }];
  if (choice === "discard") return { reply: "Dropped. Nothing was committed.", alongside };
  const frontMatter = choice === "enforce" ? { rules: [writeRule(draft.rule)] } : undefined;
  const ruling = { type: "decide", draft: { ...draftOf(draft.words), frontMatter } } as const;
  requestRuling(exchange, ruling);
  const effect = frontMatter
    ? "What it forbids holds from now; what it allows, once it is committed."
    : "Agents will read it, and the gate will not enforce it.";
  return { reply: `${rulingReceipt(ruling)}\n\n${effect}`, alongside };
}
