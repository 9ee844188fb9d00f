import { count } from "@agent-os/core";
import { readOpenings } from "@agent-os/plane/owner";
import { BUCKET } from "@agent-os/storage";
import { DEPLOY_AGAIN, Problem, Unreachable } from "../problem.ts";
import { withDatabase } from "../services/database.ts";
import { hasBucket, STORAGE, supabaseClient } from "../services/supabase.ts";
import { type Check, defineCheck } from "./check.ts";

/** The schema is not exposed, the role has no grant, or the table is not in the API's cache. */
const CLOSED = ["PGRST106", "42501", "PGRST205"];
/** What every request gets in a project whose Data API is turned off. */
const TURNED_OFF = "PGRST002";

export const SUPABASE_CHECKS: Check[] = [
  defineCheck({
    id: "bucket",
    needs: STORAGE,
    async run(settings) {
      if (await hasBucket(settings)) return `The bucket ${BUCKET} is private.`;
      throw new Problem(`There is no bucket ${BUCKET}.`, DEPLOY_AGAIN);
    },
  }),

  defineCheck({
    id: "publishable-key",
    needs: ["DATABASE_URL", "SUPABASE_URL", "SUPABASE_PUBLISHABLE_KEY"],
    async run({ DATABASE_URL, SUPABASE_URL, SUPABASE_PUBLISHABLE_KEY }) {
      const { tables, grantees } = await withDatabase(DATABASE_URL, readOpenings);
      if (tables.length === 0) throw new Problem("There are no tables to try the key on.", DEPLOY_AGAIN);
      const stranger = supabaseClient(SUPABASE_URL, SUPABASE_PUBLISHABLE_KEY);
      const readable: string[] = [];
      for (const table of tables) {
        const { data, error, status } = await stranger
          .schema("agent_os")
          .from(table)
          .select()
          .limit(1)
          .retry(false);
        // An outage looks the same, so this is proof only when the database agrees.
        if (error?.code === TURNED_OFF && grantees.length === 0) break;
        if (data?.length) readable.push(table);
        if (!error || CLOSED.includes(error.code)) continue;
        // A key that is not let in at all reads nothing either, which proves nothing about the real one.
        if (status !== 401 && status !== 403)
          throw new Unreachable("Supabase's Data API", "Check SUPABASE_URL.");
        throw new Problem("Supabase does not know the publishable key.", "Correct SUPABASE_PUBLISHABLE_KEY.");
      }
      if (readable.length > 0) {
        throw new Problem(
          `The publishable key can read ${readable.join(", ")}.`,
          "In Supabase, remove agent_os from the Data API's exposed schemas, and revoke its grants to anon.",
        );
      }
      if ((await stranger.storage.from(BUCKET).list("", { limit: 1 })).data?.length) {
        throw new Problem(
          `The publishable key can list the files in ${BUCKET}.`,
          "In Supabase, remove the Storage policies that cover that bucket.",
        );
      }
      const finding = `The publishable key reads none of ${count(tables.length, "table")}, and no file.`;
      if (grantees.length === 0) return finding;
      return {
        finding: `${finding} But ${grantees.join(" and ")} may use the schema.`,
        fix: `Run: revoke all on schema agent_os from public, ${grantees.join(", ")}`,
      };
    },
  }),
];
