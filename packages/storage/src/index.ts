export { BUCKET, type Bucket, openBucket, StorageSettings } from "./bucket.ts";
