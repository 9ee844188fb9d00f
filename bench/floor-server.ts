import type { AddressInfo } from "node:net";
import { App, LogLevel } from "@slack/bolt";
import { Logger, run } from "graphile-worker";
import { TIMED_CHANNEL } from "./floor.ts";
import { now } from "./measure.ts";
import { SIGNING_SECRET } from "./slack-sender.ts";
import { AGENTS } from "./subject.ts";

// The least that any product could do: verify a message, commit a job, acknowledge, and run an empty job.

process.on("disconnect", () => process.exit());

const runner = await run({
  connectionString: process.argv[2],
  concurrency: AGENTS,
  maxPoolSize: 20,
  noHandleSignals: true,
  logger: new Logger(() => () => {}),
  taskList: {
    work(payload) {
      if ((payload as { channel?: string }).channel === TIMED_CHANNEL) process.send?.(now());
    },
  },
});

const app = new App({
  signingSecret: SIGNING_SECRET,
  authorize: async () => ({}),
  processBeforeResponse: true,
  convoStore: false,
  ignoreSelf: false,
  logLevel: LogLevel.ERROR,
});
app.event("message", async ({ event }) => void (await runner.addJob("work", event)));
const server = await app.start({ host: "127.0.0.1", port: 0 });
process.send?.((server.address() as AddressInfo).port);
