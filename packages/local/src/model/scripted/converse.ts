import { literal, oneLine, shorten } from "@agent-os/core";
import { decisionNote } from "./draft.ts";
import { asksForShorter, shorter } from "./revise.ts";
import { bestPlaced, named, whoDoes } from "./roles.ts";
import type { Scene } from "./scene.ts";
import { best, keywords, overlap, paragraphs, plain, pointsIn, sentence } from "./words.ts";

const QUESTION = /^(?:what|why|how|who|when|where|which|is|are|does)\b|\?\W*$/;
const POLITE_REQUEST = /\b(?:can|could|would|will) you\b|\b(?:can|could) we\b|\b(?:how|what) about\b/;
const THANKS =
  /^(?:(?:thanks|thank you|thx|great|perfect|nice|lovely|cool|ok|okay|looks good|good|work|job)\W*)+$/;
const REASON = /^why:|\bbecause\b/i;
const QUOTE = "> ";
const QUOTED_CHARACTERS = 200;

const STOCK_ANSWERS: [RegExp, string][] = [
  [
    /\b(?:cost|costs|price|budget|how much|expensive)\b/,
    "I have no figure. I would cap the spend and start small.",
  ],
  [
    /\b(?:how long|when|deadline|eta)\b/,
    "I have no estimate. I would cut the first version down to fit a week.",
  ],
  [
    /\b(?:risks?|wrong|downsides?)\b/,
    "The main risk is that nobody needs it, so I would try it on a few people first.",
  ],
];

/** Whether the input wants words back, with no change to the result. */
export function isConversation(input: string): boolean {
  return THANKS.test(plain(input)) || isQuestion(input);
}

/** An answer opens by quoting what it answers, which is how a later run tells it from a result. */
export function isAnswer(text: string): boolean {
  return text.startsWith(QUOTE);
}

/** Answers from `source`, which is the proposal or the last result. */
export function answer(scene: Scene, input: string, source: string): string {
  const quoted = QUOTE + shorten(oneLine(input), QUOTED_CHARACTERS);
  if (THANKS.test(plain(input))) return paragraphs(quoted, "Glad it helps. Reply here if you want a change.");
  if (asksForShorter(input)) return paragraphs(quoted, shorter(source));
  const words = isQuestion(input)
    ? answerQuestion(scene, input, source)
    : "Understood. That is in the task's history, so whoever takes this on will see it.";
  return paragraphs(quoted, words, decisionNote(scene, input));
}

export function howToApprove({ task, team }: Scene, inputs: string[]): string {
  const agent = named(inputs.join(" "), team)[0] ?? whoDoes("design", team) ?? bestPlaced(task.title, team);
  const reply = agent ? `yes, route to ${literal(agent.name)}` : "yes";
  return `Nothing starts until you approve ${task.id}. Reply “${reply}” when you are ready.`;
}

function isQuestion(input: string): boolean {
  const text = plain(input);
  return QUESTION.test(text) && !POLITE_REQUEST.test(text) && !asksForShorter(text);
}

function answerQuestion({ task }: Scene, question: string, source: string): string {
  const wanted = keywords(question);
  const points = pointsIn(source);
  const stock = STOCK_ANSWERS.find(([asks]) => asks.test(plain(question)))?.[1];
  // One shared word is too little to pass over a stock answer: a "cost calculator" has no cost in it.
  const relevant = best(points, (point) => overlap(wanted, point), stock ? 2 : 1);
  if (relevant) return `This part speaks to that: “${sentence(relevant)}”`;
  if (stock) return stock;
  const reason = /^why\b/.test(plain(question)) && points.find((point) => REASON.test(point));
  if (reason) return sentence(reason.replace(/^why: /i, ""));
  return `That is still open, and I would settle it first. So far we have: “${sentence(points[0] ?? task.title)}”`;
}
