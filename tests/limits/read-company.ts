import { parentPort } from "node:worker_threads";
import { readCompany } from "@agent-os/company";

// A thread of its own, so that its heap can be capped and it can be stopped.
parentPort?.on("message", (files) => parentPort?.postMessage(readCompany(new Map(Object.entries(files)))));
