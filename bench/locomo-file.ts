import { readFile } from "node:fs/promises";
import { z } from "zod";

export interface Turn {
  ref: string;
  text: string;
  author: string;
  at: string;
  thread: string;
}

export interface Conversation {
  name: string;
  turns: Turn[];
  /** `evidence` holds the refs of the turns that answer it. */
  questions: { text: string; evidence: string[] }[];
}

const Sitting = z.array(
  z.object({
    speaker: z.string(),
    dia_id: z.string(),
    text: z.string(),
    blip_caption: z.string().optional(),
  }),
);
const Sample = z.object({
  sample_id: z.string(),
  conversation: z.record(z.string(), z.unknown()),
  qa: z.array(z.object({ question: z.string(), evidence: z.array(z.string()), category: z.int() })),
});

/** Questions of this category have no answer in the conversation. */
const UNANSWERABLE = 5;

export async function readLocomo(path: string): Promise<Conversation[]> {
  const samples = z.array(Sample).parse(JSON.parse(await readFile(path, "utf8")));
  return samples.map(({ sample_id, conversation, qa }) => ({
    name: sample_id,
    turns: Object.keys(conversation)
      .filter((key) => /^session_\d+$/.test(key))
      .flatMap((thread) =>
        Sitting.parse(conversation[thread]).map(({ speaker, dia_id, text, blip_caption = "" }) => ({
          ref: dia_id,
          text: `${text} ${blip_caption}`.trim(),
          author: speaker,
          at: timeOf(z.string().parse(conversation[`${thread}_date_time`])),
          thread,
        })),
      ),
    questions: qa
      .filter(({ category }) => category !== UNANSWERABLE)
      .map(({ question, evidence }) => ({
        text: question,
        evidence: [...new Set(evidence.join(" ").match(/D\d+:\d+/g))],
      }))
      .filter(({ evidence }) => evidence.length > 0),
  }));
}

/** From the form "9:05 am on 2 January, 2027". */
function timeOf(written: string): string {
  const [time, day] = written.split(" on ");
  return new Date(`${day} ${time} UTC`).toISOString();
}
