import { bundleWorkers } from "@agent-os/local";

export async function setup() {
  await bundleWorkers();
}
