import { errorMessage } from "@agent-os/core";
import type { Draft } from "./settings/draft.ts";
import { faultIn, QUESTIONS, type SettingName } from "./settings/questions.ts";
import { isSecret, redact } from "./settings/secrecy.ts";
import { STEPS } from "./steps/index.ts";
import type { Context, Plan, Step } from "./steps/step.ts";

export interface Question {
  name: string;
  /** Where to find the answer. */
  hint: string;
  isSecret: boolean;
  /** An empty answer keeps the present value. */
  isOptional: boolean;
  faultIn(value: string): string | undefined;
}

/** The person at the terminal. */
export interface Guide {
  tell(text: string): void;
  ask(question: Question): Promise<string>;
  confirm(question: string): Promise<boolean>;
}

export type Planned = Plan & { name: string; missing: SettingName[] };

/** Plans a step. With a guide, it asks for what is missing, and offers to ask again if a service refuses it. */
export async function planStep(
  step: Step,
  draft: Draft,
  context: Omit<Context<never>, "settings">,
  guide: Guide | undefined,
): Promise<Planned> {
  const { settings } = draft;
  // A setting belongs to the first step that needs it, whose plan a later change would undo.
  const isOwn = (name: SettingName): boolean => STEPS.find(({ needs }) => needs.includes(name)) === step;
  const askable = step.needs.filter((name) => name in QUESTIONS && isOwn(name));
  let toAsk = askable.filter((name) => !settings[name]);
  if (guide && step.guide && toAsk.length > 0) guide.tell(step.guide(settings));
  for (; ; toAsk = askable) {
    if (guide) for (const name of toAsk) await askFor(name, draft, guide);
    const missing = step.needs.filter((name) => !settings[name]);
    if (missing.length > 0) return { name: step.name, summary: `needs ${missing.join(", ")}`, missing };
    try {
      const plan = await step.plan({ ...context, settings } as Context<SettingName>);
      if (plan.learned) await draft.set(plan.learned);
      return { ...plan, name: step.name, missing };
    } catch (error) {
      if (!guide) throw error;
      guide.tell(redact(settings, errorMessage(error)));
      if (!(await guide.confirm("Try again? You can change your answers first."))) throw error;
    }
  }
}

async function askFor(name: SettingName, draft: Draft, guide: Guide): Promise<void> {
  const isOptional = name in draft.settings;
  const answer = await guide.ask({
    name,
    hint: QUESTIONS[name] ?? "",
    isSecret: isSecret(name),
    isOptional,
    faultIn: (value) => (isOptional && !value.trim() ? undefined : faultIn(name, value.trim())),
  });
  if (answer.trim()) await draft.set({ [name]: answer.trim() });
}
