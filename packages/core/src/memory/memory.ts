import { z } from "zod";

/** A noted fact, a learning, or a correction from the orchestrator. Known to people as `M-7`. */
export const Memory = z.object({
  id: z.int(),
  kind: z.enum(["fact", "learning", "correction"]),
  text: z.string(),
  /** The agent to whom it is private, or whom it corrects. Null is everyone. */
  owner: z.string().nullable(),
  project: z.string().nullable(),
  author: z.string().nullable(),
  at: z.coerce.date(),
  thread: z.string().nullable(),
  ref: z.string().nullable(),
  source: z.string().nullable(),
  task: z.int().nullable(),
  /**
   * Only `active` ones are recalled. `offered` is a correction that holds for its own task alone,
   * `merged` one that a skill has taken in, and `retracted` anything that was taken back with its run or message.
   */
  state: z.enum(["active", "offered", "superseded", "merged", "forgotten", "retracted"]),
  supersededBy: z.int().nullable(),
});
export type Memory = z.infer<typeof Memory>;

export function memoryLabel(id: number): string {
  return `M-${id}`;
}

/** Accepts `M-7`. */
export const MemoryReference = z
  .string()
  .regex(/^M-?[1-9]\d{0,8}$/i, "is not a memory's id; write it like M-7")
  .transform((reference) => Number(reference.replace(/\D/g, "")));
