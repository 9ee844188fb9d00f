import { appendFile, open } from "node:fs/promises";
import { join } from "node:path";
import type { FilePlace } from "@agent-os/plane/owner";
import type { Bucket } from "@agent-os/storage";

type Journal = "added" | "replaced";

const PATHS_AT_ONCE = 1_000;

/** Storage has no transactions, so a restore notes on disk what it must remove if it fails, and what if it succeeds. */
export class Uploads {
  readonly #bucket: Bucket;
  readonly #folder: string;

  constructor(bucket: Bucket, folder: string) {
    this.#bucket = bucket;
    this.#folder = folder;
  }

  /** A path is never used for two files, so an object that is there already stays, whatever happens. */
  async put({ path, mediaType }: FilePlace, bytes: Buffer): Promise<void> {
    const found = await this.#bucket.get(path);
    if (!found) await this.note("added", path);
    if (!found || !bytes.equals(found)) await this.#bucket.put(path, bytes, mediaType);
  }

  note(journal: Journal, path: string): Promise<void> {
    return appendFile(join(this.#folder, journal), `${path}\n`);
  }

  async remove(
    journal: Journal,
    narrow = async (paths: string[]): Promise<string[]> => paths,
  ): Promise<void> {
    await using file = await open(join(this.#folder, journal), "a+");
    const paths: string[] = [];
    const flush = async (): Promise<void> => this.#bucket.remove(await narrow(paths.splice(0)));
    for await (const path of file.readLines({ start: 0 })) {
      if (paths.push(path) === PATHS_AT_ONCE) await flush();
    }
    await flush();
  }
}
