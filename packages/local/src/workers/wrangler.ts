import { mkdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";

/** How to run wrangler so that it reads nothing of the user's, and calls nothing but the API that it is given. */
export async function wranglerLaunch(home: string): Promise<{ script: string; env: NodeJS.ProcessEnv }> {
  // No switch stops the update check that follows an error. A fresh answer in its cache does.
  await mkdir(join(home, "update-check"), { recursive: true });
  const answer = JSON.stringify({ latest: null, lastUpdate: Date.now() });
  await writeFile(join(home, "update-check", "wrangler-latest.json"), answer);
  const folders = ["HOME", "USERPROFILE", "TMPDIR", "TEMP"].map((name) => [name, home]);
  return {
    script: createRequire(import.meta.url).resolve("wrangler"),
    env: {
      ...Object.fromEntries(folders),
      PATH: process.env.PATH,
      WRANGLER_SEND_METRICS: "false",
      WRANGLER_SEND_ERROR_REPORTS: "false",
      WRANGLER_HIDE_BANNER: "true",
      WRANGLER_WRITE_LOGS: "false",
    },
  };
}
