import { z } from "zod";
import { HomeView } from "../blocks.ts";
import { APP } from "../directory.ts";
import { Refusal } from "../refusal.ts";
import { type Method, parseArguments } from "./method.ts";

const VIEW_BYTES = 250_000;

const Publish = z.object({
  user_id: z.string().regex(/^[UW][A-Z0-9]+$/),
  view: HomeView,
  hash: z.string().optional(),
});

export const publish: Method = (args, { workspace }) => {
  const { user_id, view, hash } = parseArguments(Publish, args);
  if (Buffer.byteLength(JSON.stringify(view)) > VIEW_BYTES) throw new Refusal("view_too_large");
  if (hash !== undefined && hash !== workspace.homes.get(user_id)?.hash) throw new Refusal("hash_conflict");
  const home = { ...view, hash: workspace.nextTimestamp() };
  workspace.homes.set(user_id, home);
  workspace.emit("home");
  return { view: { ...home, id: `V${user_id}`, team_id: workspace.team, app_id: APP.id, bot_id: APP.bot } };
};
