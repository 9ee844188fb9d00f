import { APP } from "../directory.ts";
import { create, invite, members, openDirect } from "./channels.ts";
import { postMessage, update } from "./chat.ts";
import { conversationsOfApp, history, leave, replies } from "./conversations.ts";
import { completeUpload, fileInfo, getUploadUrl } from "./files.ts";
import type { Method } from "./method.ts";
import type { Rate } from "./rate-limiter.ts";
import { publish } from "./views.ts";

const TIER_3: Rate = { perMinute: 50, burst: 50 };
const TIER_4: Rate = { perMinute: 100, burst: 100 };
const POSTING: Rate = { perMinute: 60, burst: 60, isPerChannel: true };

const identify: Method = (_args, { workspace }, origin) => ({
  url: `${origin}/`,
  team: "The office",
  team_id: workspace.team,
  user: APP.name,
  user_id: APP.user,
  bot_id: APP.bot,
});

const openConnection: Method = (_args, { sockets }, origin) => ({
  url: origin.replace(/^http/, "ws") + sockets.issuePath(),
});

export interface Endpoint {
  run: Method;
  token: "botToken" | "appToken";
  rate: Rate;
}

export const METHODS = new Map<string, Endpoint>([
  ["auth.test", { run: identify, token: "botToken", rate: TIER_4 }],
  ["chat.postMessage", { run: postMessage, token: "botToken", rate: POSTING }],
  ["chat.update", { run: update, token: "botToken", rate: TIER_3 }],
  ["conversations.history", { run: history, token: "botToken", rate: TIER_3 }],
  ["conversations.replies", { run: replies, token: "botToken", rate: TIER_3 }],
  ["conversations.create", { run: create, token: "botToken", rate: TIER_3 }],
  ["conversations.invite", { run: invite, token: "botToken", rate: TIER_3 }],
  ["conversations.members", { run: members, token: "botToken", rate: TIER_4 }],
  ["conversations.open", { run: openDirect, token: "botToken", rate: TIER_3 }],
  ["conversations.leave", { run: leave, token: "botToken", rate: TIER_3 }],
  ["files.info", { run: fileInfo, token: "botToken", rate: TIER_4 }],
  ["files.getUploadURLExternal", { run: getUploadUrl, token: "botToken", rate: TIER_4 }],
  ["files.completeUploadExternal", { run: completeUpload, token: "botToken", rate: TIER_4 }],
  ["users.conversations", { run: conversationsOfApp, token: "botToken", rate: TIER_3 }],
  ["views.publish", { run: publish, token: "botToken", rate: TIER_4 }],
  ["apps.connections.open", { run: openConnection, token: "appToken", rate: TIER_3 }],
]);
