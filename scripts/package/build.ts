import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { buildEmptyDatabase, bundleWorkers } from "@agent-os/local";
import { BUILT, PRODUCT_ROOT } from "@agent-os/local/paths";
import { build } from "rolldown";
import { installedDependencies } from "./dependencies.ts";
import { licenceNotices } from "./notices.ts";

// Fills dist/ with what an installed package runs, because Node strips no types under node_modules.

const external = installedDependencies();
await rm(BUILT, { recursive: true, force: true });
const bundledFiles = await Promise.all([buildCommand(), copyWorkers()]);
await buildEmptyDatabase();
await writeFile(join(BUILT, "THIRD-PARTY-NOTICES.txt"), licenceNotices(bundledFiles.flat()));

/** Follows imports from the entry, so a new command, workspace or library needs no mention here. */
async function buildCommand(): Promise<string[]> {
  const { output } = await build({
    cwd: PRODUCT_ROOT,
    input: "packages/cli/src/main.ts",
    platform: "node",
    external: (id) => external.some((name) => id === name || id.startsWith(`${name}/`)),
    plugins: [{ name: "refuse-own-path", transform: refuseOwnPath }],
    onLog(level, log, report) {
      report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log);
    },
    output: { dir: join(BUILT, "cli") },
  });
  return output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
}

/** Bundling moves a module away from the files that sat beside it. */
function refuseOwnPath(code: string, path: string): void {
  if (/node_modules|paths\.ts$/.test(path)) return;
  if (/import\.meta\.(dirname|filename)|URL\(.*import\.meta\.url/.test(code)) {
    throw new Error(
      `${path} looks beside itself. Start from PRODUCT_ROOT, and list the file in package.json.`,
    );
  }
}

async function copyWorkers(): Promise<string[]> {
  const sources: string[] = [];
  for (const { worker, scriptPath } of await bundleWorkers()) {
    const folder = dirname(scriptPath);
    await cp(folder, join(BUILT, "workers", worker), {
      recursive: true,
      filter: (path) => !/\.(map|md)$/.test(path),
    });
    const map: { sources: string[] } = JSON.parse(await readFile(`${scriptPath}.map`, "utf8"));
    sources.push(...map.sources.map((path) => resolve(folder, path)));
  }
  return sources;
}
