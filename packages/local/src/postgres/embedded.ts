import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import pg from "pg";
import { makeOnce } from "../cache.ts";
import { LOOPBACK } from "../listen.ts";
import { copyEmptyDatabase } from "./empty-database.ts";
import type { Backend } from "./named-statements.ts";
import { startPooler, type Turn } from "./pooler.ts";

export interface EmbeddedPostgres {
  /** Signs in as the owner. Any other role signs in with the same password. */
  url: string;
  close(): Promise<void>;
}

const OWNER = "postgres";

/**
 * Serves PGlite to many clients, as a pool of one. (pglite-socket takes turns by message, which lets one client's Bind
 * meet another's Parse.) Its single session takes the role that the client signed in with.
 */
export async function startEmbeddedPostgres(folder: string, password: string): Promise<EmbeddedPostgres> {
  const database = await open(folder);
  const backend: Backend = { prepared: new Map(), exchange: (request) => exchange(database, request) };
  let lastInLine: Promise<void> = Promise.resolve();
  let role = OWNER;

  async function takeTurn(user: string): Promise<Turn> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const ahead = lastInLine;
    lastInLine = promise;
    await ahead;
    try {
      if (role !== user) await database.exec(`set role ${pg.escapeIdentifier(user)}`);
    } catch (error) {
      resolve();
      throw error;
    }
    role = user;
    const rollBack = async (): Promise<void> => void (await database.exec("rollback").finally(resolve));
    return { backend, end: (isIdle) => (isIdle ? resolve() : rollBack()) };
  }

  const pooler = await startPooler(password, takeTurn);
  return {
    url: embeddedUrl(pooler.port, password),
    async close() {
      pooler.close();
      await takeTurn(OWNER);
      await database.close();
    },
  };
}

export function embeddedUrl(port: number, password: string): string {
  return `postgres://${OWNER}:${password}@${LOOPBACK}:${port}/postgres`;
}

/** `execProtocolRaw` would also parse each answer, and keep every row until the next `exec`. */
async function exchange(database: PGlite, request: Buffer): Promise<Buffer> {
  const chunks: Buffer[] = [];
  // A chunk is a view of memory that Postgres reuses, so it is copied.
  await database.execProtocolRawStream(request, { onRawData: (chunk) => chunks.push(Buffer.from(chunk)) });
  return Buffer.concat(chunks);
}

async function open(folder: string): Promise<PGlite> {
  await makeOnce(folder, copyEmptyDatabase);
  return PGlite.create(folder, { extensions: { vector } });
}
