import { CompanyRepo, GITHUB } from "../services/github.ts";
import { GITHUB_PATH, routerAddress } from "../services/router.ts";
import { defineStep, type Step } from "./step.ts";

export const webhook: Step = defineStep({
  name: "GitHub webhook",
  needs: [...GITHUB, "ROUTER_URL", "GITHUB_WEBHOOK_SECRET"],
  async plan({ settings }) {
    const github = new CompanyRepo(settings);
    const url = routerAddress(settings, GITHUB_PATH);
    const existing = await github.webhookTo(url);
    return {
      // GitHub never shows a webhook's secret, so one that exists is written again.
      summary: `${existing ? "update" : "register"} ${url} for pushes`,
      apply: async () => void (await github.putWebhook(existing?.id, url, settings.GITHUB_WEBHOOK_SECRET)),
    };
  },
});
