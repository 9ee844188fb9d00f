import { statSync } from "node:fs";
import { deploySettingsPath } from "@agent-os/local/folder";
import { Problem } from "../problem.ts";
import { isIgnored, refuseTrackedSettings } from "../settings/file.ts";
import { refuseSharedSlackApp } from "../steps/channels.ts";
import { refuseSharedDatabase } from "../steps/database.ts";
import { type Check, defineCheck } from "./check.ts";

const OTHERS_MAY_READ = 0o077;

export const settingsCheck: Check = defineCheck({
  id: "settings",
  needs: ["DATABASE_URL"],
  async run(settings, dir) {
    const path = deploySettingsPath(dir);
    await refuseTrackedSettings(dir);
    refuseSharedDatabase(dir, settings.DATABASE_URL);
    refuseSharedSlackApp(dir, settings);
    if (!(await isIgnored(dir)))
      throw new Problem("Git does not ignore .deploy.vars.", "Add it to .gitignore.");
    if (process.platform !== "win32" && statSync(path).mode & OTHERS_MAY_READ) {
      throw new Problem("Other users of this machine can read .deploy.vars.", `Run \`chmod 600 ${path}\`.`);
    }
    return "Only you can read .deploy.vars, and git ignores it.";
  },
});
