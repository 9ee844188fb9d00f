import { describeEvent, literal, notice, toApiEvent } from "@agent-os/core";
import { drainFirehose } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";

export function postFirehose({ database, lease }: Job): Promise<void> {
  return drainFirehose(database, lease, (change, { events }) => {
    const lines = events
      .filter(({ type }) => type !== "orchestrator.pinged")
      .map((event) => `- ${literal(describeEvent(toApiEvent(event)))}`);
    if (lines.length > 0) change.post({ named: "firehose" }, notice(lines.join("\n")));
  });
}
