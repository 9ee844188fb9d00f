import { type ActionRequest, codeBlock, literal, oneLine, textUpTo } from "@agent-os/core";
import { z } from "zod";

export const Email = z.object({
  to: z
    .array(z.email({ pattern: /^[\w.+'-]+@[a-z\d-]+(?:\.[a-z\d-]+)+$/i }).max(200))
    .min(1)
    .max(10),
  subject: textUpTo(200).min(1),
  text: textUpTo(8_000).min(1).describe("Plain text"),
});
export type Email = z.infer<typeof Email>;

export function emailRequest(draft: Email, reasoning: string): ActionRequest {
  const to = [...new Set(draft.to.map((address) => address.toLowerCase()))].sort();
  const email = { to, subject: oneLine(draft.subject), text: draft.text };
  const heading = `**To:** ${literal(to.join(", "))}\n**Subject:** ${literal(email.subject)}`;
  return {
    class: "email.send",
    payload: email,
    target: to.join(),
    title: `email ${to.join(", ")}`,
    // As code, so that no link or formatting can show one thing and send another.
    preview: `${heading}\n${codeBlock(email.text)}`,
    reasoning,
    outward: true,
    undoable: false,
    recipients: to,
    textField: "text",
  };
}
