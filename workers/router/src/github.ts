import { requestWork } from "@agent-os/plane";
import { readSettings, required } from "@agent-os/runtime";
import { verify } from "@octokit/webhooks-methods";
import { z } from "zod";
import { routes } from "./app.ts";
import { refuse } from "./errors.ts";

const Settings = z.object({ GITHUB_WEBHOOK_SECRET: required });
const SIGNATURE = /^sha256=[0-9a-f]{64}$/;

export const github = routes();

// A push is only a hint: the sync reads the branch itself, so nothing in the payload is trusted or needed.
github.post("/webhook", async (context) => {
  const { GITHUB_WEBHOOK_SECRET } = readSettings(Settings, context.env, "router");
  const signature = context.req.header("x-hub-signature-256") ?? "";
  const body = await context.req.text();
  if (!body || !SIGNATURE.test(signature) || !(await verify(GITHUB_WEBHOOK_SECRET, body, signature))) {
    refuse(
      401,
      "The GitHub signature is missing or wrong. Check that GITHUB_WEBHOOK_SECRET is the webhook's secret.",
    );
  }
  if (context.req.header("x-github-event") === "push")
    await requestWork(context.var.database, { kind: "sync" });
  return context.body(null, 202);
});
