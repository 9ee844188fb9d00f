import { listen } from "@agent-os/local";

/** Resend's send call: it checks the key, and sends once for each idempotency key. */
export async function startMailStandIn() {
  const sent = new Map();
  const faults = [];
  const server = await listen({
    async fetch(request) {
      const refuse = (statusCode, name) =>
        Response.json({ statusCode, name, message: name }, { status: statusCode });
      if (request.headers.get("authorization") !== "Bearer re_dummy") return refuse(401, "missing_api_key");
      const key = request.headers.get("idempotency-key") ?? crypto.randomUUID();
      const email = await request.json();
      if (!email.from || !email.to || !email.subject) return refuse(422, "missing_required_field");
      if (!sent.has(key)) sent.set(key, email);
      return faults.shift() ? refuse(500, "application_error") : Response.json({ id: key });
    },
  });
  return {
    close: server.close,
    settings: { RESEND_API_KEY: "re_dummy", RESEND_API_URL: server.url, EMAIL_FROM: "team@company.test" },
    to: (address) => [...sent.values()].filter(({ to }) => to.includes(address)),
    failAfterSending: () => faults.push(true),
  };
}
