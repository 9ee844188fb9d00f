import type { Response } from "../commands/response.ts";
import type { Message } from "../message.ts";

/** The answer to what belongs to the time before a restore, or null for anything else. */
export function answerFromBeforeRestore(message: Message, restoredAt: Date | null): Response | null {
  if (!restoredAt || !message.place) return null;
  // A late delivery. The company that it was said to has acted on it already.
  if (message.saidAt < restoredAt) return { reply: "" };
  if (!message.drawnAt || message.drawnAt >= restoredAt) return null;
  return {
    reply:
      "That button is from before the restore, so nothing was done. Type what you want, or say `status` to see what is open.",
  };
}
