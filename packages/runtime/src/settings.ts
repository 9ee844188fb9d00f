import { z } from "zod";

export class MissingSetting extends Error {}

/** A setting with no default. A deployed Worker has no stand-in to fall back on. */
export const required: z.ZodString = z.string().min(1);

/** One Slack user id, or several separated by commas. */
export const orchestratorIds: z.ZodType<string[], string> = required
  .transform((ids) => ids.split(",").map((id) => id.trim()))
  .pipe(z.array(z.string().regex(/^[UW][A-Z0-9]+$/)));

/** Reads a Worker's settings. The error names what is wrong, and never its value. */
export function readSettings<Settings>(shape: z.ZodType<Settings>, env: unknown, worker: string): Settings {
  const parsed = shape.safeParse(env);
  if (parsed.success) return parsed.data;
  const name = String(parsed.error.issues[0]?.path[0]);
  throw new MissingSetting(
    `The ${worker}'s setting ${name} is missing or malformed. Set it in .dev.vars and restart, or in .deploy.vars and run \`agent-os deploy\`.`,
  );
}
