import { createAppLink } from "@agent-os/chat/slack/manifest";
import {
  joinedChannels,
  rethrowAsSetback,
  type SlackClient,
  slackErrorCode,
} from "@agent-os/chat/slack/outbound";
import { Channel, HUMANS_ONLY } from "@agent-os/core";
import { z } from "zod";
import { Problem } from "../problem.ts";
import { routerAddress, SLACK_PATH } from "../services/router.ts";
import { orchestratorsOf, requireScopes, slackOf } from "../services/slack.ts";
import { defineStep, type Step } from "./step.ts";

const Created = z.object({ channel: z.object({ id: z.string() }) });

export const channels: Step = defineStep({
  name: "Slack",
  needs: ["ROUTER_URL", "SLACK_SIGNING_SECRET", "SLACK_BOT_TOKEN", "ORCHESTRATOR_SLACK_ID"],
  guide({ ROUTER_URL }) {
    if (!ROUTER_URL) return "The link that creates the Slack app comes once Cloudflare's settings are in.";
    const link = createAppLink(routerAddress({ ROUTER_URL }, SLACK_PATH));
    return `Create the Slack app with this link, and install it in your workspace:\n\n${link}`;
  },
  async plan({ settings }) {
    const slack = slackOf(settings);
    await requireScopes(slack);
    const joined = await joinedChannels(slack);
    const absent = Channel.options.filter((name) => !joined.some((channel) => channel.name === name));
    const names = [...absent, HUMANS_ONLY].map((name) => `#${name}`).join(", ");
    return {
      summary: `create ${names} as private, if missing, and invite you`,
      warnings: joined.flatMap(({ name, exposure }) =>
        exposure && Channel.safeParse(name).success
          ? [`#${name} is ${exposure}. The app posts there only once you allow it, and asks in a DM.`]
          : [],
      ),
      apply: () => furnish(slack, orchestratorsOf(settings)),
    };
  },
});

async function furnish(slack: SlackClient, orchestrators: string[]): Promise<undefined> {
  const joined = await joinedChannels(slack);
  const taken: string[] = [];
  for (const name of [...Channel.options, HUMANS_ONLY]) {
    const existing = joined.find((channel) => channel.name === name);
    // The app has no scope to manage a public channel, and adds nobody to a shared one.
    if (existing?.exposure) continue;
    const channel = existing?.channel ?? (await create(slack, name));
    if (!channel) {
      if (name !== HUMANS_ONLY) taken.push(`#${name}`);
      continue;
    }
    for (const user of orchestrators) await invite(slack, channel, user);
    if (name === HUMANS_ONLY) await slack.conversations.leave({ channel }).catch(rethrowAsSetback);
  }
  if (taken.length === 0) return;
  throw new Problem(
    `The workspace already has ${taken.join(", ")}, without the app.`,
    "In each, type `/invite @router`, or rename the channel. Then run `agent-os deploy` again.",
  );
}

/** Undefined when a channel that the app cannot see has the name. */
async function create(slack: SlackClient, name: string): Promise<string | undefined> {
  try {
    return Created.parse(await slack.conversations.create({ name, is_private: true })).channel.id;
  } catch (error) {
    if (slackErrorCode(error) === "name_taken") return undefined;
    if (slackErrorCode(error) !== "restricted_action") rethrowAsSetback(error);
    throw new Problem(
      "This workspace does not let apps create channels.",
      `Create #${name} yourself as a private one, and type \`/invite @router\` in it.`,
    );
  }
}

async function invite(slack: SlackClient, channel: string, user: string): Promise<void> {
  await slack.conversations.invite({ channel, users: user }).catch((error) => {
    const code = slackErrorCode(error) ?? "";
    if (code === "already_in_channel") return;
    if (!["user_not_found", "cant_invite_self"].includes(code)) rethrowAsSetback(error);
    throw new Problem(`${user} is not a person in this workspace.`, "Correct ORCHESTRATOR_SLACK_ID.");
  });
}
