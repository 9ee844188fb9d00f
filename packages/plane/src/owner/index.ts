// What only the database's owner may do. No Worker imports this.

export { openOwnerDatabase } from "../database.ts";
export * from "../erasure/index.ts";
export * from "./backup/index.ts";
export * from "./clock.ts";
export * from "./inspect.ts";
export * from "./migrate.ts";
export * from "./replay.ts";
export * from "./restart.ts";
export * from "./retract-runs.ts";
export * from "./vacuum.ts";
