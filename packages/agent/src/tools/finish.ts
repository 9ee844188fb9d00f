import { z } from "zod";
import { endWithReport } from "../final-report.ts";
import { defineTool, handoffNote, prose, type Tool } from "./tool.ts";

export const finish: Tool = defineTool({
  name: "finish",
  description: "End the run and post your result in the task's thread.",
  input: z.object({
    result: prose().describe("The deliverable itself, not a description of it"),
    outcome: z.enum(["done", "partial", "failed"]).default("done"),
    handoff: handoffNote.optional().describe("What a later run on this task needs to know"),
  }),
  endsRun: true,
  use({ result, outcome, handoff }, { change, task, agent }) {
    endWithReport(change, task, { from: agent.id, outcome, result, handoff });
    return "Finished.";
  },
});
