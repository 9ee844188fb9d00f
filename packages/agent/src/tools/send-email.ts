import { Email, emailRequest } from "@agent-os/actions";
import { defineActionTool } from "./action-tool.ts";
import { prose, type Tool } from "./tool.ts";

export const sendEmail: Tool = defineActionTool({
  name: "send_email",
  description:
    "Ask to send an email. It cannot be undone. To revise one that is waiting, ask again with the same recipients.",
  input: Email.extend({ why: prose(500).describe("Why it should be sent") }),
  request: ({ why, ...email }) => emailRequest(email, why),
});
