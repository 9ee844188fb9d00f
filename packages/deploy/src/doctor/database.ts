import { count, taskLabel } from "@agent-os/core";
import { productVersion } from "@agent-os/local/paths";
import { compareWithLog, readVitals } from "@agent-os/plane/owner";
import { DEPLOY_AGAIN, Problem } from "../problem.ts";
import { inspectServer, migrationLevel, withDatabase } from "../services/database.ts";
import { type Check, defineCheck } from "./check.ts";

/** Supabase's free plan, past which the database turns read-only. */
const DEFAULT_LIMIT_MB = 500;
const NEARLY_FULL = 0.8;
/** Two ticks may go missing without harm. */
const SILENT_SECONDS = 180;

const needs = ["DATABASE_URL"] as const;

export const DATABASE_CHECKS: Check[] = [
  defineCheck({
    id: "migrations",
    needs,
    async run({ DATABASE_URL }) {
      const { pending, later } = await migrationLevel(await inspectServer(DATABASE_URL));
      if (pending.length > 0)
        throw new Problem(`The database lacks ${count(pending.length, "migration")}.`, DEPLOY_AGAIN);
      if (later.length > 0) {
        return {
          finding: "The database has the migrations of a later release.",
          fix: "Update agent-os here.",
        };
      }
      const { release } = await withDatabase(DATABASE_URL, readVitals);
      if (release === productVersion()) return `The database has every migration of ${release}.`;
      return { finding: `The last finished deploy was of ${release ?? "no release"}.`, fix: DEPLOY_AGAIN };
    },
  }),

  defineCheck({
    id: "database-size",
    needs,
    async run({ DATABASE_URL, DATABASE_LIMIT_MB }) {
      const limit = Number(DATABASE_LIMIT_MB ?? DEFAULT_LIMIT_MB);
      const used = Math.ceil((await inspectServer(DATABASE_URL)).bytes / 2 ** 20);
      const finding = `The database holds ${used} MB of the plan's ${limit} MB.`;
      const fix = "Move to a larger Supabase plan, and set DATABASE_LIMIT_MB in .deploy.vars to its size.";
      if (used >= limit) throw new Problem(finding, fix);
      return used >= limit * NEARLY_FULL ? { finding, fix } : finding;
    },
  }),

  defineCheck({
    id: "tick",
    needs,
    async run({ DATABASE_URL, DEPLOYMENT_NAME }) {
      const { tickedSecondsAgo: seconds } = await withDatabase(DATABASE_URL, readVitals);
      if (seconds <= SILENT_SECONDS) return `The last tick was ${count(seconds, "second")} ago.`;
      throw new Problem(
        `The last tick was ${count(Math.floor(seconds / 60), "minute")} ago.`,
        `A new cron can take 15 minutes to start. After that, read the log of ${DEPLOYMENT_NAME}-heartbeat in Cloudflare.`,
      );
    },
  }),

  defineCheck({
    id: "jobs",
    needs,
    async run({ DATABASE_URL }) {
      const { troubledJobs, trouble } = await withDatabase(DATABASE_URL, readVitals);
      if (troubledJobs === 0) return "No job is held or parked.";
      return {
        finding: `${count(troubledJobs, "job")} held or parked. ${trouble}`,
        fix: "Say `status` in Slack for the causes, and `retry` once they are fixed.",
      };
    },
  }),

  defineCheck({
    id: "replay",
    needs,
    async run({ DATABASE_URL }) {
      const { tasks, differing, examples } = await withDatabase(DATABASE_URL, compareWithLog);
      if (differing === 0) return `Replaying the log gives the same ${count(tasks, "task")}.`;
      const named = examples.map(({ id, fields }) => `${taskLabel(id)} (${fields.join(", ")})`).join(", ");
      throw new Problem(
        `The log disagrees with ${count(differing, "task")}: ${named}.`,
        "Something wrote to agent_os.tasks directly. Put back the values that `agent-os events --deployed --task` shows.",
      );
    },
  }),
];
