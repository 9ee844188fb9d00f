import { readHealth } from "@agent-os/plane";
import { DEPLOY_AGAIN, Problem } from "../problem.ts";
import { withDatabase } from "../services/database.ts";
import { CompanyRepo, GITHUB } from "../services/github.ts";
import { GITHUB_PATH, routerAddress } from "../services/router.ts";
import { type Check, defineCheck } from "./check.ts";

export const GITHUB_CHECKS: Check[] = [
  defineCheck({
    id: "webhook",
    needs: [...GITHUB, "ROUTER_URL"],
    async run(settings) {
      const hook = await new CompanyRepo(settings).webhookTo(routerAddress(settings, GITHUB_PATH));
      if (!hook) throw new Problem(`${settings.GITHUB_REPO} has no webhook to the router.`, DEPLOY_AGAIN);
      if (!hook.active || !hook.events.some((event) => event === "push" || event === "*")) {
        throw new Problem("The webhook does not send pushes.", DEPLOY_AGAIN);
      }
      const code = hook.last_response?.code;
      if (!code || code < 300) return "The webhook sends pushes to the router.";
      throw new Problem(
        `The router answered the webhook's last delivery with ${code}.`,
        "Run `agent-os deploy`, and then Redeliver under the repo's Settings → Webhooks.",
      );
    },
  }),

  defineCheck({
    id: "company",
    needs: [...GITHUB, "GITHUB_BRANCH", "DATABASE_URL"],
    async run(settings) {
      const where = `${settings.GITHUB_BRANCH} of ${settings.GITHUB_REPO}`;
      const pushed = await new CompanyRepo(settings).headOf(settings.GITHUB_BRANCH);
      if (!pushed)
        throw new Problem(`GitHub has no ${where}.`, "Correct GITHUB_BRANCH, and run `agent-os deploy`.");
      const { head, trouble } = await withDatabase(settings.DATABASE_URL, ({ session }) =>
        readHealth(session),
      );
      if (head === pushed) return `Agents read ${head.slice(0, 7)}, the head of ${where}.`;
      const finding = `Agents do not yet read the head of ${where}.`;
      if (trouble || !head) throw new Problem(`${finding} ${trouble ?? ""}`.trim(), DEPLOY_AGAIN);
      return { finding, fix: "Wait a minute for the next tick." };
    },
  }),
];
