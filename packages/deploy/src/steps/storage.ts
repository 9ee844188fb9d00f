import { BUCKET, openBucket } from "@agent-os/storage";
import { hasBucket, STORAGE } from "../services/supabase.ts";
import { defineStep, type Step } from "./step.ts";

export const storage: Step = defineStep({
  name: "Storage",
  // Only `doctor` uses the publishable key, to prove that it reads nothing.
  needs: [...STORAGE, "SUPABASE_PUBLISHABLE_KEY"],
  async plan({ settings }) {
    if (await hasBucket(settings)) return { summary: `has the private bucket ${BUCKET}` };
    return {
      summary: `create the private bucket ${BUCKET}`,
      apply: async () => void (await openBucket(settings).ensureBucket()),
    };
  },
});
