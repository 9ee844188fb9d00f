import { createWorkerLogin } from "@agent-os/plane/owner";
import { Problem } from "../problem.ts";
import { CLOUDFLARE, Cloudflare, type CloudflareSettings } from "../services/cloudflare.ts";
import { inspectServer, isSameOrigin, originOf, poolSize, withDatabase } from "../services/database.ts";
import { scriptName } from "../wrangler/config.ts";
import { defineStep, type Step } from "./step.ts";

export const hyperdrive: Step = defineStep({
  name: "Hyperdrive",
  needs: [...CLOUDFLARE, "DATABASE_URL", "WORKER_DATABASE_PASSWORD"],
  async plan({ settings, replace }) {
    const { DATABASE_URL, DEPLOYMENT_NAME, WORKER_DATABASE_PASSWORD: password } = settings;
    const cloudflare = new Cloudflare(settings);
    const origin = originOf(DATABASE_URL);
    const existing = await cloudflare.hyperdrive();
    if (existing && !replace && !isSameOrigin(origin, existing.origin)) {
      throw new Problem(
        `This Cloudflare account has a deployment named ${DEPLOYMENT_NAME} on another database, at ${existing.origin.host}.`,
        "Give this company its own with --name, or pass --replace to move that one here.",
      );
    }
    const server = await inspectServer(DATABASE_URL);
    const pool = poolSize(server);
    return {
      summary: `${existing ? "update" : "create"} it with caching off and ${pool} of ${server.connections} connections`,
      learned: { ROUTER_URL: await routerUrl(cloudflare, settings) },
      async apply() {
        const user = await withDatabase(DATABASE_URL, (owner) => createWorkerLogin(owner, password));
        await cloudflare.putHyperdrive(existing?.id, {
          origin: { scheme: "postgres", ...origin, user, password },
          // A cached read could miss a pause, or hand one job to two lanes.
          caching: { disabled: true },
          origin_connection_limit: pool,
        });
        return [];
      },
    };
  },
});

/** Known before the router exists, so the Slack app can be made first and its signing secret go up with the router. */
async function routerUrl(cloudflare: Cloudflare, settings: CloudflareSettings): Promise<string> {
  const { ROUTER_URL: given, DEPLOYMENT_NAME, CLOUDFLARE_ACCOUNT_ID } = settings;
  const subdomain = await cloudflare.subdomain();
  if (!subdomain) {
    throw new Problem(
      "This Cloudflare account has no workers.dev subdomain yet.",
      `Open https://dash.cloudflare.com/${CLOUDFLARE_ACCOUNT_ID}/workers/onboarding to choose one.`,
    );
  }
  const isOwnDomain = given && !new URL(given).hostname.endsWith(".workers.dev");
  return isOwnDomain ? given : `https://${scriptName(DEPLOYMENT_NAME, "router")}.${subdomain}.workers.dev`;
}
