import { LARGEST_OKR_FIGURE, OkrStatus } from "@agent-os/core";
import { z } from "zod";
import { defineTool, prose, type Tool, ToolMistake } from "./tool.ts";

export const reportOkr: Tool = defineTool({
  name: "report_okr",
  description: "Report progress on an OKR that you own, when you have evidence of it.",
  input: z.object({
    id: z.string(),
    current: z
      .number()
      .refine((figure) => Math.abs(figure) <= LARGEST_OKR_FIGURE, "is too large")
      .describe("The total so far"),
    status: OkrStatus,
    evidence: prose(500),
  }),
  use({ id, current, status, evidence }, { change, task, agent }) {
    const okr = agent.okrs?.find((own) => own === id.trim().toLowerCase());
    if (!okr) throw new ToolMistake(`You do not own an OKR "${id}". Yours are: ${agent.okrs?.join(", ")}.`);
    const body = `${okr} is at ${current}, ${status}. ${evidence}`;
    change.update(task, "okr.reported", {}, { data: { okr, current, status }, text: { body } });
    return "Recorded.";
  },
});
