import { parseBody, signatureProblem, toInbound } from "@agent-os/chat/slack/inbound";
import { receive, receiveWithdrawal, requestWork } from "@agent-os/plane";
import { orchestratorIds, readSettings, required } from "@agent-os/runtime";
import { z } from "zod";
import { routes } from "./app.ts";
import { refuse } from "./errors.ts";

const Settings = z.object({ SLACK_SIGNING_SECRET: required, ORCHESTRATOR_SLACK_ID: orchestratorIds });

export const slack = routes();

// The 200 follows the commit. If the database is down this answers 503, and Slack retries.
slack.post("/events", async (context) => {
  const settings = readSettings(Settings, context.env, "router");
  const { headers } = context.req.raw;
  const body = await context.req.text();
  const problem = signatureProblem(settings.SLACK_SIGNING_SECRET, headers, body);
  if (problem) refuse(401, problem);

  const payload = parseBody(headers, body);
  if (payload.type === "url_verification")
    return context.json({ challenge: z.string().parse(payload.challenge) });

  const inbound = await toInbound(payload, settings.ORCHESTRATOR_SLACK_ID);
  const { database } = context.var;
  if (inbound && "message" in inbound) await receive(database, inbound.message);
  else if (inbound && "withdrawal" in inbound) await receiveWithdrawal(database, inbound.withdrawal);
  else if (inbound) await requestWork(database, inbound.work);
  return context.body(null, 200);
});
