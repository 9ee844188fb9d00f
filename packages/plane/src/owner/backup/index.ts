export { RestoreRefused, requireKnownMigrations } from "./clear.ts";
export * from "./restore.ts";
export { Contents, type Snapshot, withSnapshot } from "./snapshot.ts";
