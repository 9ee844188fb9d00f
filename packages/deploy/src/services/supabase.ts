import type { SettingsWith } from "@agent-os/local/folder";
import { BUCKET } from "@agent-os/storage";
import { createClient, type SupabaseClient } from "@supabase/supabase-js";
import { Problem, TIMEOUT_MS, Unreachable } from "../problem.ts";

export const STORAGE = ["SUPABASE_URL", "SUPABASE_SECRET_KEY"] as const;

export function supabaseClient(url: string, key: string): SupabaseClient {
  return createClient(url, key, {
    auth: { persistSession: false, autoRefreshToken: false },
    global: {
      fetch: (address, init) => fetch(address, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }),
    },
  });
}

/** Whether the bucket is there. A public one is a problem. */
export async function hasBucket(settings: SettingsWith<(typeof STORAGE)[number]>): Promise<boolean> {
  const { storage } = supabaseClient(settings.SUPABASE_URL, settings.SUPABASE_SECRET_KEY);
  const { data: bucket, error } = await storage.getBucket(BUCKET);
  if (bucket?.public) {
    throw new Problem(`The bucket ${BUCKET} is public.`, "Make it private under Storage in Supabase.");
  }
  if (!error || error.statusCode === "404") return !error;
  if (!error.status || error.status >= 500) {
    throw new Unreachable("Supabase Storage", "Check SUPABASE_URL, and that the project is not paused.");
  }
  throw new Problem(
    `Supabase Storage refused: ${error.message}.`,
    "Check SUPABASE_URL and SUPABASE_SECRET_KEY.",
  );
}
