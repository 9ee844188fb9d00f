import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Hopeless, Outage } from "@agent-os/core";
import { BUCKET, openBucket } from "@agent-os/storage";
import { createClient } from "@supabase/supabase-js";
import { expect, onTestFinished, test } from "vitest";
import { startStorageStandIn } from "./index.ts";

const BYTES = new Uint8Array([0, 255, 13, 10]);

async function start(folder = mkdtempSync(join(tmpdir(), "storage-"))) {
  const standIn = await startStorageStandIn({ folder, secretKey: "secret", publishableKey: "publishable" });
  onTestFinished(() => standIn.close().then(() => rmSync(folder, { recursive: true, force: true })));
  const bucketWith = (key: string) => openBucket({ SUPABASE_URL: standIn.url, SUPABASE_SECRET_KEY: key });
  const clientWith = (key: string) => createClient(standIn.url, key).storage;
  return { standIn, folder, bucket: bucketWith("secret"), bucketWith, clientWith };
}

test("an object is kept across a restart, listed, and removed", async () => {
  const { bucket, folder, clientWith } = await start();
  expect([await bucket.ensureBucket(), await bucket.ensureBucket()]).toEqual(["created", "found"]);
  await bucket.put("main/1/a", BYTES, "image/png");
  await bucket.put("main/1/a", BYTES, "image/png");
  expect(await (await start(folder)).bucket.get("main/1/a")).toEqual(BYTES);

  const objects = clientWith("secret").from(BUCKET);
  expect((await objects.list("main")).data).toMatchObject([{ name: "1", id: null }]);
  expect((await objects.list("main/1")).data).toMatchObject([{ name: "a", metadata: { size: 4 } }]);
  await bucket.remove(["main/1/a", "main/1/never"]);
  expect(await bucket.get("main/1/a")).toBeNull();
});

test("a missing bucket, a key outside ASCII and a wrong secret are refused", async () => {
  const { bucket, bucketWith } = await start();
  await expect(bucket.put("a", BYTES, "text/plain")).rejects.toThrow("Bucket not found");
  await bucket.ensureBucket();
  await expect(bucket.put("résumé", BYTES, "text/plain")).rejects.toThrow("Invalid key");
  await expect(bucketWith("wrong").get("a")).rejects.toThrow("SUPABASE_SECRET_KEY");
});

test("the publishable key and the public address read nothing", async () => {
  const { bucket, clientWith } = await start();
  await bucket.ensureBucket();
  await bucket.put("a", BYTES, "text/plain");
  const objects = clientWith("publishable").from(BUCKET);
  expect((await objects.list()).data).toEqual([]);
  expect((await objects.download("a")).data).toBeNull();
  expect((await fetch(objects.getPublicUrl("a").data.publicUrl)).status).toBe(400);
});

test("a public bucket is not used", async () => {
  const { bucket, clientWith } = await start();
  await clientWith("secret").createBucket(BUCKET, { public: true });
  await expect(bucket.ensureBucket()).rejects.toThrow(Hopeless);
});

test("Storage being down is an outage, and never a missing object", async () => {
  const { bucket, standIn } = await start();
  standIn.health = "down";
  await expect(bucket.get("a")).rejects.toThrow(Outage);
});
