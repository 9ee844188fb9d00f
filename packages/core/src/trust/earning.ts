import { z } from "zod";
import { type Colleague, nameOf } from "../agent.ts";
import { draftOf, type Ruling } from "../decisions/ruling.ts";
import type { Post } from "../post.ts";
import { literal } from "../text.ts";
import { CLASSES } from "./classes.ts";
import { describeRule } from "./describe-rule.ts";
import { isAbout, judge, type Policy } from "./judge.ts";
import { isStricter, type Level, type Rule, SENDER, type Source } from "./rule.ts";
import { writeRule } from "./written-rule.ts";

/** An agent's standing in one class of action. */
export const Standing = z.object({
  agent: z.string(),
  class: z.string(),
  /** Done in a row, unedited, since the last that was refused, edited, sent back or undone. */
  clean: z.int(),
  /** Of all that were put to the orchestrator. */
  approved: z.int(),
  answered: z.int(),
});
export type Standing = z.infer<typeof Standing>;

export interface Trust {
  agent: string;
  class: string;
  level: Level;
  /** Only for replies to whoever wrote in. */
  toSender: boolean;
}

/** A promotion is offered each time a clean record grows by this many. */
export const CLEAN_RUN = 10;

function ruleFor({ agent, class: name, level, toSender }: Trust): Rule {
  return {
    agents: [agent],
    classes: [name],
    level,
    ...(toSender && { recipients: [SENDER], outsideText: true }),
    earned: true,
  };
}

function earnedBy(
  sources: Source[],
  { agent, class: name }: Pick<Trust, "agent" | "class">,
): Source | undefined {
  return sources.findLast(({ rules }) =>
    rules.every((rule) => rule.earned && rule.agents && isAbout(rule, agent, name)),
  );
}

/** One decision holds what an agent has earned in a class, and each promotion or demotion supersedes it. */
export function trustRuling(
  trust: Trust,
  why: string,
  sources: Source[],
  agents: readonly Colleague[],
): Ruling {
  const earlier = earnedBy(sources, trust);
  const isPromotion = isStricter("ask", trust.level);
  const kept = earlier?.rules.filter(
    ({ level = "ask", outsideText = false }) =>
      isPromotion && isStricter("ask", level) && outsideText !== trust.toSender,
  );
  const rules = [...(kept ?? []), ruleFor(trust)];
  const words = `${rules.map((rule) => describeRule(rule, agents)).join("\n")}\n\n${why}`;
  const draft = {
    ...draftOf(words, describeRule(ruleFor(trust), agents)),
    frontMatter: { rules: rules.map(writeRule) },
  };
  return earlier?.path ? { type: "supersede", path: earlier.path, draft } : { type: "decide", draft };
}

/** The level that an ordinary action would have now if `trust` were committed, or with none, as things stand. */
export function levelUnder(policy: Policy, at: Date, subject: Omit<Trust, "level">, level?: Level): Level {
  const address = "someone@example.invalid";
  const earlier = level && earnedBy(policy.committed, subject);
  const added = level ? [{ path: null, title: "", rules: [ruleFor({ ...subject, level })] }] : [];
  const committed = [...policy.committed.filter((source) => source !== earlier), ...added];
  const request = {
    class: subject.class,
    recipients: [address],
    outward: CLASSES[subject.class]?.level !== "auto",
  };
  const outside = subject.toSender ? { source: "", sender: address } : null;
  return judge({ ...policy, committed, tallies: [] }, { agent: subject.agent, request, at, outside }).level;
}

/** Null unless the record has just earned the next level, and no other rule would make that pointless. */
export function promotionOffer(
  policy: Policy,
  at: Date,
  { clean }: Standing,
  subject: Omit<Trust, "level">,
  agents: readonly Colleague[],
): Post | null {
  const level = ({ ask: "notify", notify: "auto" } as const)[
    levelUnder(policy, at, subject) as "ask" | "notify"
  ];
  if (!level || clean === 0 || clean % CLEAN_RUN !== 0 || levelUnder(policy, at, subject, level) !== level)
    return null;
  const proposal = describeRule(ruleFor({ ...subject, level }), agents);
  const record = `${clean} of ${clean} ${level === "notify" ? "approved" : "done"} unedited`;
  const text = `trust ${subject.agent} ${subject.class} ${level}${subject.toSender ? " to sender" : ""}`;
  return {
    from: null,
    markdown: `🌱 **${literal(nameOf(agents, subject.agent))}: ${record}.** Make it a rule?\n\n${literal(proposal)}`,
    footer: "A refusal or a rollback takes it back",
    buttons: [
      { label: "Yes", primary: true, press: { text } },
      { label: "Not yet", press: { text: "trust not yet" } },
    ],
  };
}
