import { DEFAULT_MODEL, SMALL_MODEL } from "@agent-os/core";
import { unknownModels } from "../services/models.ts";
import { defineStep, type Step } from "./step.ts";

export const models: Step = defineStep({
  name: "Anthropic",
  needs: ["ANTHROPIC_API_KEY"],
  async plan({ settings }) {
    const unknown = await unknownModels(settings, [DEFAULT_MODEL, SMALL_MODEL]);
    return {
      summary: "accepts the key",
      warnings: unknown.map((id) => `The Anthropic key cannot use ${id}.`),
    };
  },
});
