/** The one app installed in the workspace. */
export const APP = { id: "A0ROUTER", user: "U0ROUTER", bot: "B0ROUTER", name: "router" } as const;

/** Slack tells a channel from a direct message by the first letter of its id. */
export const CHANNEL_IDS = {
  planning: "C0PLANNING",
  engineering: "C0ENGINEERING",
  ops: "C0OPS",
  firehose: "C0FIREHOSE",
  "humans-only": "C0HUMANSONLY",
  dm: "D0ROUTER",
} as const;
export type ChannelName = keyof typeof CHANNEL_IDS;

export const CHANNEL_NAMES = Object.keys(CHANNEL_IDS) as ChannelName[];

export function channelWithId(id: string): ChannelName | undefined {
  return CHANNEL_NAMES.find((name) => CHANNEL_IDS[name] === id);
}
