import { createHash, type Hash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { errorMessage } from "@agent-os/core";
import { RestoreRefused } from "@agent-os/plane/owner";
import { extract, pack } from "tar-stream";

// An ordinary .tar.gz, whose last member is a hash of the names and bytes of all the others.

export interface Member {
  name: string;
  size: number;
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

const SEAL = "sha256";
/** Twice as quick as the default, for an archive about a tenth larger. */
const COMPRESSION = 3;

export function member(name: string, content: string | Uint8Array): Member {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { name, size: bytes.length, chunks: [bytes] };
}

export async function bytesOf({ chunks }: Member): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(chunks));
}

/** The file appears whole or not at all, and only its owner may read it. */
export async function writeArchive(path: string, members: AsyncIterable<Member>): Promise<void> {
  if (existsSync(path)) throw new Error(`${path} exists, and a backup replaces nothing. Name another file.`);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.partial`;
  const output = (await open(draft, "wx", 0o600)).createWriteStream({ flush: true });
  const tar = pack();
  const add = ({ name, size, chunks }: Member): Promise<void> =>
    pipeline(
      Readable.from(chunks),
      tar.entry({ name, size, mode: 0o600 }) as unknown as NodeJS.WritableStream,
    );
  async function fill(): Promise<void> {
    const hash = createHash("sha256");
    for await (const next of members) await add(hashed(next, hash));
    await add(member(SEAL, hash.digest("hex")));
    tar.finalize();
  }
  try {
    await Promise.all([
      pipeline(tar as AsyncIterable<Uint8Array>, createGzip({ level: COMPRESSION }), output),
      fill(),
    ]);
    await rename(draft, path);
  } catch (error) {
    tar.destroy();
    await rm(draft, { force: true });
    throw error;
  }
}

/** Throws after the last member, if not before, unless every byte is as it was written. */
export async function* readArchive(path: string): AsyncGenerator<Member> {
  if (!existsSync(path))
    throw new RestoreRefused(`There is no file ${path}. Name one that \`agent-os backup\` wrote.`);
  const tar = extract();
  const hash = createHash("sha256");
  let failure: unknown;
  let isSealed = false;
  pipeline(createReadStream(path), createGunzip(), tar as unknown as NodeJS.WritableStream).catch((error) => {
    failure = error;
  });
  async function* explained<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    try {
      yield* items;
    } catch (error) {
      throw damaged(path, errorMessage(failure ?? error));
    }
  }

  for await (const entry of explained(tar)) {
    const { name, size } = entry.header;
    const found = { name, size, chunks: explained(entry as AsyncIterable<Uint8Array>) };
    if (name === SEAL) {
      isSealed = (await bytesOf(found)).toString() === hash.copy().digest("hex");
      continue;
    }
    isSealed = false;
    const counted = hashed(found, hash);
    yield counted;
    // What the reader had no use for still counts towards the hash.
    for await (const _ of counted.chunks);
  }
  if (!isSealed) throw damaged(path, "its checksum is missing or wrong");
}

export function damaged(path: string, cause: string): RestoreRefused {
  return new RestoreRefused(
    `${path} is cut short, damaged or not a backup (${cause}), so nothing was changed. Decrypt it, copy it again or use another.`,
  );
}

function hashed({ name, size, chunks }: Member, hash: Hash): Member {
  async function* passing(): AsyncGenerator<Uint8Array> {
    hash.update(`${name}\0${size}\0`);
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  return { name, size, chunks: passing() };
}
