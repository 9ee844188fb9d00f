import { Problem, TIMEOUT_MS, Unreachable } from "../problem.ts";
import { type Check, defineCheck } from "./check.ts";

export const emailCheck: Check = defineCheck({
  id: "email",
  needs: ["RESEND_API_KEY"],
  isOptional: true,
  async run({ RESEND_API_KEY, RESEND_API_URL = "https://api.resend.com" }) {
    const response = await fetch(`${RESEND_API_URL}/domains`, {
      headers: { authorization: `Bearer ${RESEND_API_KEY}`, "user-agent": "agent-os" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => undefined);
    if (!response || response.status >= 500) throw new Unreachable("Resend");
    const { name } = Object(await response.json().catch(() => ({})));
    // A key that may only send is told so, which shows that it is a key.
    if (response.ok || name === "restricted_api_key") return "Resend accepts the key.";
    throw new Problem(`Resend refused the key (${response.status}).`, "Replace RESEND_API_KEY, and deploy.");
  },
});
