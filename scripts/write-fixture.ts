import { mkdtempDisposable, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { initCompany, PRODUCT_ROOT, startStack } from "@agent-os/local";
import { backUp } from "@agent-os/local/backup";
import { productVersion } from "@agent-os/local/paths";
import { makeBusy } from "./busy-company.ts";

// Writes this release's fixture. Once a release is out, its fixture stays as it is, and every later migration must open it.

await using folder = await mkdtempDisposable(join(tmpdir(), "agent-os-fixture-"));
const dir = folder.path;
await initCompany(dir);
const stack = await startStack({ dir, port: 0, tickEveryMs: null, slack: { rateLimits: false } });
await makeBusy(stack, dir).finally(() => stack.close());

const path = join(PRODUCT_ROOT, "tests/fixtures", `company-${productVersion()}.tar.gz`);
await rm(`${path}.new`, { force: true });
const { bytes, rows } = await backUp({ dir }, `${path}.new`);
await rename(`${path}.new`, path);
console.log(`Wrote ${path}: ${bytes} bytes, ${Object.keys(rows).length} tables with rows.`);
