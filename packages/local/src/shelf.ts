import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Bytes and a JSON record under any key. File names are hashes, so no key can reach outside the folder. */
export class Shelf<Entry> {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  find(key: string): Entry | undefined {
    const path = `${this.#pathOf(key)}.json`;
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  }

  bytes(key: string): Uint8Array<ArrayBuffer> {
    return readFileSync(this.#pathOf(key));
  }

  all(): Entry[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names
      .filter((name) => name.endsWith(".json"))
      .map((name) => JSON.parse(readFileSync(join(this.#folder, name), "utf8")));
  }

  /** The record goes last, so a sudden exit leaves none without its bytes. */
  put(key: string, entry: Entry, bytes?: Uint8Array): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    if (bytes) this.#write(this.#pathOf(key), bytes);
    this.#write(`${this.#pathOf(key)}.json`, JSON.stringify(entry));
  }

  remove(key: string): void {
    for (const suffix of [".json", ""]) rmSync(this.#pathOf(key) + suffix, { force: true });
  }

  #write(path: string, data: Uint8Array | string): void {
    const draft = join(this.#folder, randomUUID());
    writeFileSync(draft, data, { flush: true });
    renameSync(draft, path);
  }

  #pathOf(key: string): string {
    return join(this.#folder, createHash("sha256").update(key).digest("hex"));
  }
}
