/** Every Web API method that the product calls, and the scopes that its calls need. A test keeps it complete. */
export const SCOPES_OF_METHODS: Record<string, string[]> = {
  "auth.test": [],
  "chat.postMessage": ["chat:write", "chat:write.customize"],
  "chat.update": ["chat:write"],
  "conversations.create": ["groups:write"],
  "conversations.history": ["channels:history", "groups:history", "im:history"],
  "conversations.invite": ["groups:write"],
  // Leaving a public channel would take channels:manage, which can also rename and archive. The app ignores one instead.
  "conversations.leave": ["groups:write"],
  "conversations.members": ["channels:read", "groups:read"],
  "conversations.open": ["im:write"],
  "conversations.replies": ["channels:history", "groups:history", "im:history"],
  "files.completeUploadExternal": ["files:write"],
  "files.getUploadURLExternal": ["files:write"],
  "files.info": ["files:read"],
  "users.conversations": ["channels:read", "groups:read", "im:read"],
  "views.publish": [],
};

/** Every event that the router listens for, and the scopes that it takes to be sent it. */
export const SCOPES_OF_EVENTS: Record<string, string[]> = {
  app_home_opened: [],
  member_joined_channel: ["channels:read", "groups:read"],
  "message.channels": ["channels:history"],
  "message.groups": ["groups:history"],
  "message.im": ["im:history"],
  reaction_added: ["reactions:read"],
  reaction_removed: ["reactions:read"],
};

export const BOT_SCOPES: string[] = [
  ...new Set([SCOPES_OF_METHODS, SCOPES_OF_EVENTS].flatMap((table) => Object.values(table).flat())),
].sort();

/**
 * With a URL, Slack calls the router. Without one, it uses Socket Mode, as on a laptop.
 * Slack documents no key for Delayed Events, so that is turned on by hand.
 */
export function slackManifest(requestUrl?: string): object {
  const delivery = requestUrl ? { request_url: requestUrl } : {};
  return {
    display_information: { name: "Agent OS" },
    features: {
      bot_user: { display_name: "router", always_online: true },
      app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    },
    oauth_config: { scopes: { bot: BOT_SCOPES } },
    settings: {
      socket_mode_enabled: !requestUrl,
      interactivity: { is_enabled: true, ...delivery },
      event_subscriptions: { bot_events: Object.keys(SCOPES_OF_EVENTS), ...delivery },
    },
  };
}

export function createAppLink(requestUrl?: string): string {
  const manifest = encodeURIComponent(JSON.stringify(slackManifest(requestUrl)));
  return `https://api.slack.com/apps?new_app=1&manifest_json=${manifest}`;
}
