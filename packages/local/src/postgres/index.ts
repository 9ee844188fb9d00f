import { join } from "node:path";
import { errorMessage } from "@agent-os/core";
import type { Database } from "@agent-os/plane";
import { createWorkerLogin, migrate, openOwnerDatabase } from "@agent-os/plane/owner";
import { PRODUCT_ROOT, settingsPath, statePath } from "../paths.ts";
import { startEmbeddedPostgres } from "./embedded.ts";

export interface Postgres {
  owner: Database;
  /** Signs in with the Workers' rights and no others. */
  workerUrl: string;
  close(): Promise<void>;
}

/** The server at `serverUrl`, or else an embedded one, migrated. */
export async function startPostgres(
  dir: string,
  serverUrl: string | undefined,
  password: string,
): Promise<Postgres> {
  const server = serverUrl
    ? { url: serverUrl, close: async () => {} }
    : await startEmbeddedPostgres(statePath(dir, "postgres"), password);
  const owner = openOwnerDatabase(server.url);
  const close = (): Promise<void> => owner.close().finally(server.close);
  try {
    await migrate(owner, join(PRODUCT_ROOT, "supabase/migrations"));
    const workerUrl = new URL(server.url);
    // Supabase's pooler finds the project by a suffix on the user's name.
    const project = /\.[a-z0-9]+$/.exec(workerUrl.username)?.[0] ?? "";
    workerUrl.username = (await createWorkerLogin(owner, password)) + project;
    workerUrl.password = password;
    return { owner, workerUrl: workerUrl.href, close };
  } catch (error) {
    await close();
    if (!serverUrl) throw error;
    const cause = errorMessage(error instanceof AggregateError ? error.errors[0] : error);
    throw new Error(
      `The database at ${new URL(serverUrl).host} could not be set up: ${cause}. Check that it is running, and DATABASE_URL in ${settingsPath(dir)}.`,
    );
  }
}
