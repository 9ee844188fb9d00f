import { CURATED_LINES, isSilence, LIMITS, mayEndInSilence, withoutMarkers } from "@agent-os/core";
import { z } from "zod";
import { endInSilence, endWithReport } from "../final-report.ts";
import { defineTool, handoffNote, type Tool, ToolMistake } from "./tool.ts";

export const finish: Tool = defineTool({
  name: "finish",
  description: "End the run and post your result in the task's thread.",
  input: z.object({
    result: z.string().max(LIMITS.textCharacters).describe("The deliverable itself, not a description of it"),
    outcome: z.enum(["done", "partial", "failed"]).default("done"),
    handoff: handoffNote.optional().describe("What a later run on this task needs to know"),
  }),
  endsRun: true,
  async use({ result, outcome, handoff }, { change, task, agent, desk }) {
    const isSilent = outcome === "done" && mayEndInSilence(task) && isSilence(result);
    const words = withoutMarkers(result);
    if (!isSilent && !words)
      throw new ToolMistake("The result must say something. Someone is waiting to read it.");
    if (task.chore === "tidy-memory" && outcome === "done") {
      // This turn's own changes are not in the database yet, so they could not be counted.
      if (desk.writes.length > 0)
        throw new ToolMistake("Finish in a turn of its own, once your changes are saved.");
      const overfull = await desk.overfullOwners();
      if (overfull.length > 0)
        throw new ToolMistake(`Still at ${CURATED_LINES} lines or more: ${overfull.join(", ")}.`);
      desk.markTidied(task.id);
    }
    if (isSilent) endInSilence(change, task);
    else endWithReport(change, task, { from: agent.id, outcome, result: words, handoff });
    return "Finished.";
  },
});
