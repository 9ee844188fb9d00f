import { z } from "zod";
import type { Post } from "../post.ts";
import { SETUP_QUESTIONS, SetupAnswers, setupQuestion } from "./questions.ts";

/** The first conversation, while it lasts. */
export const Setup = z.object({
  /** Where its answers are expected. Null until the offer has been posted. */
  conversation: z.string().nullable(),
  step: z.int(),
  answers: SetupAnswers,
  /** When the last answer was given, by the sender's clock. */
  answeredAt: z.number(),
});
export type Setup = z.infer<typeof Setup>;

export const NEW_SETUP: Setup = { conversation: null, step: 0, answers: {}, answeredAt: 0 };

/** Begins a starter file that is there to be replaced. */
export const STARTER_MARK = "Starter text";

export function setupOffer(): Post {
  const { reply, buttons } = setupQuestion(0);
  const markdown = `👋 Five questions make this company yours. **Reply in this thread.**\n\n${reply}`;
  const footer = "You can also say “setup” at any time.";
  return { from: null, markdown, buttons: buttons.slice(1), footer, opensSetup: true };
}

/** What the words do to the conversation. At `step` past the last question, it is over. */
export function answerSetup(
  setup: Setup,
  words: string,
): Pick<Setup, "step" | "answers"> | { advice: string } {
  const { step, answers } = setup;
  const question = SETUP_QUESTIONS[step];
  const said = words.toLowerCase().replace(/[.!]$/, "");
  if (!question || /^(?:setup skip all|skip (?:all|setup|the rest)|stop|cancel|later)$/.test(said))
    return { step: SETUP_QUESTIONS.length, answers };
  const [isSkip, number = step + 1] =
    /^(?:setup skip (\d)|skip(?: this(?: one)?| it)?|pass|next)$/.exec(said) ?? [];
  if (isSkip)
    return Number(number) === step + 1
      ? { step: step + 1, answers }
      : { advice: `That one is behind us. ${question.ask}` };
  const answer = question.read(words);
  return answer
    ? { step: step + 1, answers: { ...answers, [question.key]: answer } }
    : { advice: question.advice };
}
