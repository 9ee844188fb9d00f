import { type DisposableTempDir, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Only its owner may enter it. */
export function scratchFolder(): Promise<DisposableTempDir> {
  return mkdtempDisposable(join(tmpdir(), "agent-os-backup-"));
}
