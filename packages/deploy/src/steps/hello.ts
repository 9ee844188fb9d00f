import { setTimeout as sleep } from "node:timers/promises";
import { SCRIPTED_MODEL, WITHHELD } from "@agent-os/core";
import { productVersion } from "@agent-os/local/paths";
import { readArrival, retractRunsServedBy } from "@agent-os/plane/owner";
import { Problem } from "../problem.ts";
import { withDatabase } from "../services/database.ts";
import { askRouter } from "../services/router.ts";
import { defineStep, type Step } from "./step.ts";

/** A new workers.dev address, or a new secret, takes a while to reach every data centre. */
const PATIENCE_MS = 3 * 60_000;
const POLL_MS = 1_000;

export const hello: Step = defineStep({
  name: "Company",
  needs: ["ROUTER_URL", "AGENT_OS_TOKEN", "DATABASE_URL"],
  plan: async ({ settings, progress }) => ({
    summary: "sync it from GitHub, and say hello in #ops once for each release",
    async apply() {
      // A company that was restored from a laptop may hold scripted work, which no real agent should read.
      await withDatabase(settings.DATABASE_URL, (owner) => retractRunsServedBy(owner, SCRIPTED_MODEL));
      const release = productVersion();
      const headers = {
        authorization: `Bearer ${settings.AGENT_OS_TOKEN}`,
        "content-type": "application/json",
      };
      const request = { method: "POST", headers, body: JSON.stringify({ release }) };
      const announce = async (): Promise<string | undefined> => {
        const { ok, said } = await askRouter(settings, "/api/releases", request);
        return ok ? undefined : said;
      };
      await until(progress, announce);

      let warnings: string[] = [];
      await withDatabase(settings.DATABASE_URL, (owner) =>
        until(progress, async () => {
          const { isLoaded, unfinished } = await readArrival(owner, release);
          warnings = unfinished.flatMap((job) => leftToTheUser(job) ?? []);
          const blocking = unfinished.filter((job) => !leftToTheUser(job));
          if (isLoaded && blocking.length === 0) return undefined;
          return blocking.find(({ error }) => error)?.error ?? "The broadcaster is not done yet.";
        }),
      );
      // Only a loaded company can begin its first conversation.
      await until(progress, announce);
      return [...new Set(warnings)];
    },
  }),
});

/** What the user must do first, for a hello that waiting will not deliver. */
function leftToTheUser({ error, parked }: { error: string | null; parked: boolean }): string | undefined {
  if (parked) return `The hello was not posted. ${error} Then say \`retry\`.`;
  return error?.startsWith(WITHHELD) ? "The hello waits until you allow posts in #ops." : undefined;
}

/** `obstacle` says what is still in the way. */
async function until(
  progress: (detail: string) => void,
  obstacle: () => Promise<string | undefined>,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let found = await obstacle(); found; found = await obstacle()) {
    if (Date.now() > deadline) {
      throw new Problem(
        `The Workers are deployed, and the company has not come up. ${found}`,
        "Run `agent-os doctor`.",
      );
    }
    progress(found);
    await sleep(POLL_MS);
  }
}
