import { embeddingsEndpoint } from "@agent-os/agent";
import { SMALL_MODEL } from "@agent-os/core";
import { readVitals } from "@agent-os/plane/owner";
import { Problem, TIMEOUT_MS } from "../problem.ts";
import { withDatabase } from "../services/database.ts";
import { unknownModels } from "../services/models.ts";
import { type Check, defineCheck } from "./check.ts";

export const MODEL_CHECKS: Check[] = [
  defineCheck({
    id: "models",
    needs: ["ANTHROPIC_API_KEY", "DATABASE_URL"],
    async run(settings) {
      const { models } = await withDatabase(settings.DATABASE_URL, readVitals);
      const ids = [...new Set([...models, SMALL_MODEL])];
      const unknown = await unknownModels(settings, ids);
      if (unknown.length === 0) return `The key can use ${ids.join(", ")}.`;
      throw new Problem(
        `The key cannot use ${unknown.join(", ")}.`,
        unknown.includes(SMALL_MODEL)
          ? "Update agent-os, and deploy it."
          : "Name a current model in ORG.md, and push.",
      );
    },
  }),

  defineCheck({
    id: "embeddings",
    needs: ["EMBEDDINGS_URL", "EMBEDDINGS_MODEL"],
    isOptional: true,
    async run(settings) {
      await embeddingsEndpoint(settings)?.embed(["doctor"], TIMEOUT_MS);
      return `${settings.EMBEDDINGS_MODEL} answers.`;
    },
  }),
];
