import { createWorkerLogin, WORKER_ROLE } from "@agent-os/plane/owner";
import { Problem } from "../problem.ts";
import { CLOUDFLARE, Cloudflare, type CloudflareSettings } from "../services/cloudflare.ts";
import {
  inspectServer,
  isSameOrigin,
  type Origin,
  originOf,
  poolSize,
  withDatabase,
} from "../services/database.ts";
import { routerAddress, SLACK_PATH } from "../services/router.ts";
import { scriptName } from "../wrangler/config.ts";
import { defineStep, type Step } from "./step.ts";

export const hyperdrive: Step = defineStep({
  name: "Hyperdrive",
  needs: [...CLOUDFLARE, "DATABASE_URL", "WORKER_DATABASE_PASSWORD"],
  async plan({ settings, replace }) {
    const { DATABASE_URL, DEPLOYMENT_NAME, WORKER_DATABASE_PASSWORD: password } = settings;
    const cloudflare = new Cloudflare(settings);
    const origin = originOf(DATABASE_URL);
    await refuseSecondDeployment(cloudflare, DEPLOYMENT_NAME, origin);
    const existing = await cloudflare.hyperdrive();
    if (existing && !replace && !isSameOrigin(origin, existing.origin)) {
      throw new Problem(
        `This Cloudflare account has a deployment named ${DEPLOYMENT_NAME} on another database, at ${existing.origin.host}.`,
        "Give this company its own with --name, or pass --replace to move that one here.",
      );
    }
    const server = await inspectServer(DATABASE_URL);
    const pool = poolSize(server);
    const ROUTER_URL = await routerUrl(cloudflare, settings);
    const hasMoved = settings.ROUTER_URL && settings.ROUTER_URL !== ROUTER_URL;
    const slackUrl = routerAddress({ ROUTER_URL }, SLACK_PATH);
    return {
      summary: `${existing ? "update" : "create"} it with caching off and ${pool} of ${server.connections} connections`,
      learned: { ROUTER_URL },
      warnings: hasMoved
        ? [`The router has moved. In the Slack app, set both request URLs to ${slackUrl}.`]
        : [],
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

/** It would reset the other's password, and mirror its own repo over the other's. */
async function refuseSecondDeployment(cloudflare: Cloudflare, name: string, origin: Origin): Promise<void> {
  const other = (await cloudflare.hyperdrives()).find(
    (config) =>
      config.name !== name &&
      isSameOrigin(origin, config.origin) &&
      config.origin.user?.startsWith(WORKER_ROLE),
  );
  if (!other) return;
  throw new Problem(
    `The deployment named ${other.name} already runs on this database.`,
    `To update it, pass --name ${other.name}. To rename it, first delete its four Workers and its Hyperdrive. Another company needs its own database.`,
  );
}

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
