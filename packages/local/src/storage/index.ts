import { type Context, Hono } from "hono";
import { listen } from "../listen.ts";
import { storageApi } from "./api.ts";
import { refusal } from "./refusal.ts";

export interface StorageStandIn {
  /** For SUPABASE_URL. */
  url: string;
  /** For SUPABASE_SECRET_KEY. */
  secretKey: string;
  health: "up" | "down";
  close(): Promise<void>;
}

export interface StorageOptions {
  /** Where the objects are kept. For a company that is `DIR/.agent-os/storage`. */
  folder: string;
  secretKey: string;
  /** A key that is let in, and may read nothing. */
  publishableKey?: string;
}

/** Supabase Storage, as far as supabase-js reaches it for buckets and plain objects. */
export async function startStorageStandIn(options: StorageOptions): Promise<StorageStandIn> {
  const { folder, secretKey, publishableKey } = options;
  const hasKey = ({ req }: Context, key: string | undefined): boolean =>
    key !== undefined && req.header("apikey") === key;
  const app = new Hono()
    .use(async (context, next) => {
      if (standIn.health === "down") return context.text("Service Unavailable", 503);
      const isLetIn = hasKey(context, secretKey) || hasKey(context, publishableKey);
      if (!isLetIn && !context.req.path.startsWith("/storage/v1/object/public/")) throw refusal("InvalidJWT");
      return next();
    })
    .route(
      "/storage/v1",
      storageApi(folder, (context) => hasKey(context, secretKey)),
    );
  const { url, close } = await listen(app);
  const standIn: StorageStandIn = { url, secretKey, health: "up", close };
  return standIn;
}
