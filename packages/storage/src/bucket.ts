import { Hopeless, Outage } from "@agent-os/core";
import { createClient, type StorageApiError } from "@supabase/supabase-js";
import { z } from "zod";

export const BUCKET = "agent-os-files";

export const StorageSettings = z.object({ SUPABASE_URL: z.url(), SUPABASE_SECRET_KEY: z.string().min(1) });
export type StorageSettings = z.infer<typeof StorageSettings>;

/** Every method may be repeated. Each throws Outage when Storage is down, and Hopeless when it refuses. */
export interface Bucket {
  /** Makes the bucket if it is missing, and refuses one that is public. */
  ensureBucket(): Promise<"created" | "found">;
  put(path: string, bytes: Uint8Array, mediaType: string): Promise<void>;
  /** Null if there is no such object. */
  get(path: string): Promise<Uint8Array<ArrayBuffer> | null>;
  /** The same, without holding it in memory. */
  stream(path: string): Promise<ReadableStream | null>;
  remove(paths: string[]): Promise<void>;
}

type Failure = Error & Partial<Pick<StorageApiError, "status" | "statusCode">>;

const TIMEOUT_MS = 60_000;
const MOST_REMOVED_AT_ONCE = 1_000;

export function openBucket({ SUPABASE_URL, SUPABASE_SECRET_KEY }: StorageSettings): Bucket {
  const { storage } = createClient(SUPABASE_URL, SUPABASE_SECRET_KEY, {
    auth: { persistSession: false, autoRefreshToken: false },
    global: { fetch: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }) },
  });
  const objects = storage.from(BUCKET);
  async function stream(path: string): Promise<ReadableStream | null> {
    const { data, error } = await objects.download(path).asStream();
    if (error?.statusCode === "404") return null;
    if (error) throw setbackOf(error);
    return data;
  }
  return {
    async ensureBucket() {
      const { data, error } = await storage.getBucket(BUCKET);
      if (data?.public) {
        throw new Hopeless(
          `The Storage bucket ${BUCKET} is public. Make it private in Supabase's dashboard.`,
        );
      }
      if (!error) return "found";
      if (error.statusCode !== "404") throw setbackOf(error);
      const made = await storage.createBucket(BUCKET, { public: false });
      if (made.error && made.error.statusCode !== "409") throw setbackOf(made.error);
      return "created";
    },
    async put(path, bytes, contentType) {
      const { error } = await objects.upload(path, bytes, { contentType, upsert: true });
      if (error) throw setbackOf(error);
    },
    stream,
    async get(path) {
      const body = await stream(path);
      if (!body) return null;
      const whole = await new Response(body).arrayBuffer().catch((cause: Error) => {
        throw setbackOf(cause);
      });
      return new Uint8Array(whole);
    },
    async remove(paths) {
      for (let start = 0; start < paths.length; start += MOST_REMOVED_AT_ONCE) {
        const { error } = await objects.remove(paths.slice(start, start + MOST_REMOVED_AT_ONCE));
        if (error && error.statusCode !== "404") throw setbackOf(error);
      }
    },
  };
}

/** Storage answers most refusals with HTTP 400, and puts the real status in the body. */
function setbackOf({ status, statusCode, message }: Failure): Error {
  const codes = [status, Number(statusCode)];
  if (codes.some((code) => code === undefined || code >= 500 || [408, 423, 429].includes(code))) {
    return new Outage("Supabase Storage is not answering.");
  }
  const isKey = codes.some((code) => code === 401 || code === 403);
  const next = isKey
    ? "SUPABASE_URL and SUPABASE_SECRET_KEY"
    : `the bucket ${BUCKET} in Supabase's dashboard`;
  return new Hopeless(`Supabase Storage refused: ${message}. Check ${next}.`);
}
