import type { SettingsWith } from "@agent-os/local/folder";
import Anthropic from "@anthropic-ai/sdk";
import { Problem, TIMEOUT_MS, Unreachable } from "../problem.ts";

/** Those of the ids that the key cannot use. Asking costs nothing. */
export async function unknownModels(
  settings: SettingsWith<"ANTHROPIC_API_KEY">,
  ids: string[],
): Promise<string[]> {
  // Whatever is left out here, the SDK would take from the shell's environment.
  const client = new Anthropic({
    apiKey: settings.ANTHROPIC_API_KEY,
    authToken: null,
    baseURL: settings.ANTHROPIC_BASE_URL ?? "https://api.anthropic.com",
    logLevel: "off",
    timeout: TIMEOUT_MS,
  });
  const unknown: string[] = [];
  for (const id of new Set(ids)) {
    await client.models.retrieve(id).catch(({ status }: { status?: number }) => {
      if (status === 404) return void unknown.push(id);
      if (!status || status >= 500 || status === 429) throw new Unreachable("Anthropic");
      throw new Problem(`Anthropic refused the key (${status}).`, "Replace ANTHROPIC_API_KEY.");
    });
  }
  return unknown;
}
