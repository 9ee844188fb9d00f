import { initCompany } from "@agent-os/local/folder";
import { Command } from "commander";

export const init: Command = new Command("init")
  .description("make a new company repo from the starter")
  .argument("<dir>", "a new or empty folder")
  .action(async (dir: string) => {
    await initCompany(dir);
    console.log(`Made a company in ${dir} and committed it. Run it with: agent-os start ${dir}`);
  });
