import { describeEvent, literal, notice, toApiEvent } from "@agent-os/core";
import { drainFirehose } from "@agent-os/plane";
import type { Job } from "@agent-os/runtime";

export function postFirehose({ database, lease }: Job): Promise<void> {
  return drainFirehose(database, lease, (change, { events }) => {
    const lines = events.map((event) => `- ${literal(describeEvent(toApiEvent(event)))}`);
    change.post({ named: "firehose" }, notice(lines.join("\n")));
  });
}
