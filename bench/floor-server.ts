import type { AddressInfo } from "node:net";
import { DEFAULT_MODEL } from "@agent-os/core";
import Anthropic from "@anthropic-ai/sdk";
import { App, LogLevel } from "@slack/bolt";
import { Logger, run } from "graphile-worker";
import { SIGNING_SECRET } from "./slack-sender.ts";
import { AGENTS } from "./subject.ts";

// The least that any product could do: verify a message, commit a job, acknowledge, and call the model once.

process.on("disconnect", () => process.exit());

const model = new Anthropic({ apiKey: "dummy", authToken: null, baseURL: process.argv[3], maxRetries: 0 });

const runner = await run({
  connectionString: process.argv[2],
  concurrency: AGENTS,
  maxPoolSize: 20,
  noHandleSignals: true,
  logger: new Logger(() => () => {}),
  taskList: {
    nothing() {},
    async work() {
      const messages = [{ role: "user" as const, content: "Do the task." }];
      await model.messages.stream({ model: DEFAULT_MODEL, max_tokens: 1_024, messages }).finalMessage();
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
