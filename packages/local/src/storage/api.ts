import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { Shelf } from "../shelf.ts";
import { refusal } from "./refusal.ts";

/** The Free plan's ceiling for one object. */
const MAX_OBJECT_BYTES = 50 * 1024 * 1024;
const BUCKET_NAME = /^[\w!.*'()&$@=;:+,?-][\w!.*'() &$@=;:+,?-]{0,99}$/;
const OBJECT_KEY = /^[\w/!.*'() &$@=;:+,?-]{1,1024}$/;
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+\s*(;.*)?$/;

const NewBucket = z.object({
  name: z.string(),
  public: z.boolean().default(false),
  file_size_limit: z.int().nullish(),
});
const Listing = z.object({
  prefix: z.string(),
  limit: z.int().min(1).default(100),
  offset: z.int().default(0),
});
const Removal = z.object({ prefixes: z.array(z.string()).min(1).max(1_000) });

type Bucket = z.infer<typeof NewBucket> & { id: string };
interface StoredObject {
  id: string;
  bucket_id: string;
  name: string;
  metadata: { size: number; mimetype: string };
}

/** Storage's routes. A caller without the secret key is subject to row level security, and sees nothing. */
export function storageApi(folder: string, hasSecretKey: (context: Context) => boolean): Hono {
  const buckets = new Shelf<Bucket>(join(folder, "buckets"));
  const objects = new Shelf<StoredObject>(join(folder, "objects"));
  const bucketOf = (context: Context): Bucket => {
    const bucket = buckets.find(context.req.param("bucket") ?? "");
    if (!bucket) throw refusal("NoSuchBucket");
    return bucket;
  };
  const download = (context: Context, isAllowed: boolean): Response => {
    const key = `${bucketOf(context).id}/${context.req.param("key")}`;
    const object = isAllowed && objects.find(key);
    if (!object) throw refusal("NoSuchKey");
    return context.body(objects.bytes(key), 200, { "content-type": object.metadata.mimetype });
  };

  return new Hono()
    .get("/bucket", (context) => context.json(hasSecretKey(context) ? buckets.all() : []))
    .get("/bucket/:bucket", (context) => {
      if (!hasSecretKey(context)) throw refusal("NoSuchBucket");
      return context.json(bucketOf(context));
    })
    .post("/bucket", async (context) => {
      const bucket = await bodyOf(context, NewBucket);
      if (!BUCKET_NAME.test(bucket.name)) throw refusal("InvalidBucketName");
      if (!hasSecretKey(context)) throw refusal("AccessDenied");
      if (buckets.find(bucket.name)) throw refusal("BucketAlreadyExists");
      buckets.put(bucket.name, { ...bucket, id: bucket.name });
      return context.json({ name: bucket.name });
    })
    .post("/object/list/:bucket", async (context) => {
      const { prefix, limit, offset } = await bodyOf(context, Listing);
      const visible = hasSecretKey(context) ? objects.all() : [];
      const inBucket = visible.filter(({ bucket_id }) => bucket_id === context.req.param("bucket"));
      return context.json(oneLevel(inBucket, prefix).slice(offset, offset + limit));
    })
    .get("/object/public/:bucket/:key{.+}", (context) => {
      if (!bucketOf(context).public) throw refusal("NoSuchBucket");
      return download(context, true);
    })
    .get("/object/:bucket/:key{.+}", (context) =>
      download(context, hasSecretKey(context) || bucketOf(context).public),
    )
    .post("/object/:bucket/:key{.+}", async (context) => {
      const name = context.req.param("key");
      const { bytes, mimetype } = await uploadOf(context);
      if (!OBJECT_KEY.test(name)) throw refusal("InvalidKey");
      const { id: bucket_id, file_size_limit } = bucketOf(context);
      const key = `${bucket_id}/${name}`;
      if (!hasSecretKey(context)) throw refusal("AccessDenied");
      if (!MEDIA_TYPE.test(mimetype)) throw refusal("InvalidMimeType");
      if (bytes.length > (file_size_limit ?? MAX_OBJECT_BYTES)) throw refusal("EntityTooLarge");
      if (context.req.header("x-upsert") !== "true" && objects.find(key)) throw refusal("KeyAlreadyExists");
      const id = randomUUID();
      objects.put(key, { id, bucket_id, name, metadata: { size: bytes.length, mimetype } }, bytes);
      return context.json({ Id: id, Key: key });
    })
    .delete("/object/:bucket", async (context) => {
      const { prefixes } = await bodyOf(context, Removal);
      const { id } = bucketOf(context);
      const found = hasSecretKey(context)
        ? prefixes.flatMap((name) => objects.find(`${id}/${name}`) ?? [])
        : [];
      for (const { name } of found) objects.remove(`${id}/${name}`);
      return context.json(found);
    });
}

async function bodyOf<Body>(context: Context, shape: z.ZodType<Body>): Promise<Body> {
  const parsed = shape.safeParse(await context.req.json().catch(() => null));
  if (!parsed.success) throw refusal("InvalidRequest");
  return parsed.data;
}

/** supabase-js sends a Blob as a form, and anything else as the body. */
async function uploadOf({ req }: Context): Promise<{ bytes: Uint8Array; mimetype: string }> {
  const mimetype = req.header("content-type") ?? "";
  if (!mimetype.startsWith("multipart/form-data")) {
    return { bytes: new Uint8Array(await req.arrayBuffer()), mimetype };
  }
  const file = [...(await req.formData()).values()].find((value) => typeof value !== "string");
  if (!file) throw refusal("InvalidRequest");
  return { bytes: new Uint8Array(await file.arrayBuffer()), mimetype: file.type };
}

/** What is directly inside a folder. A folder within it is an entry without an id. */
function oneLevel(objects: StoredObject[], prefix: string): { name: string }[] {
  const folder = prefix.replace(/([^/])$/, "$1/");
  const entries = objects
    .filter(({ name }) => name.startsWith(folder))
    .map(({ id, name: key, metadata }) => {
      const [name = "", ...deeper] = key.slice(folder.length).split("/");
      return [name, deeper.length > 0 ? { name, id: null, metadata: null } : { name, id, metadata }] as const;
    });
  return [...new Map(entries).values()].sort((one, other) => one.name.localeCompare(other.name));
}
