import { z } from "zod";
import { defineTool, prose, type Tool } from "./tool.ts";

export const report: Tool = defineTool({
  name: "report",
  description: "Post a short progress note in the task's thread and keep working. Not for the result.",
  input: z.object({ text: prose(2_000) }),
  use({ text }, { change, task, agent }) {
    change.update(task, "task.reported", {}, { text: { body: text } });
    change.post({ task: task.id }, { from: agent.id, markdown: text });
    return "Posted.";
  },
});
