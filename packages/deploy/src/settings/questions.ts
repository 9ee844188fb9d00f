import { DeploySettings } from "@agent-os/local/folder";

export type SettingName = keyof DeploySettings;

/** What only the user can supply, and where they find it. */
export const QUESTIONS: Partial<Record<SettingName, string>> = {
  DATABASE_URL: "Supabase → Connect → Session pooler, with your database password filled in",
  DATABASE_REGION: "Supabase → Project Settings → General, such as us-east-1",
  SUPABASE_URL: "Supabase → Connect → Project URL",
  SUPABASE_SECRET_KEY: "Supabase → Project Settings → API Keys, starting sb_secret_",
  SUPABASE_PUBLISHABLE_KEY: "The same page, starting sb_publishable_",
  CLOUDFLARE_ACCOUNT_ID: "Cloudflare → Workers & Pages → Account ID. The account needs the Workers Paid plan",
  CLOUDFLARE_API_TOKEN: "Cloudflare → Profile → API Tokens, with Edit on Workers Scripts and Hyperdrive",
  ANTHROPIC_API_KEY: "Claude Console → API keys",
  GITHUB_REPO: "A private GitHub repo, as owner/name. An empty one is given this folder's commits",
  GITHUB_TOKEN: "A fine-grained token for that repo, with write on Contents, Pull requests and Webhooks",
  SLACK_SIGNING_SECRET: "The Slack app → Basic Information → Signing Secret",
  SLACK_BOT_TOKEN: "The Slack app → Install App → Bot User OAuth Token, starting xoxb-",
  ORCHESTRATOR_SLACK_ID: "Your Slack profile → ⋮ → Copy member ID",
};

/** Values that are well formed, and were copied from the wrong place. */
const MIX_UPS: [SettingName, RegExp, string][] = [
  ["DATABASE_URL", /YOUR-PASSWORD/, "still says [YOUR-PASSWORD], where your database password belongs"],
  ["DATABASE_URL", /^\w+:\/\/[^:@]*:?@|^[^@]*$/, "must include the user and the password"],
  ["SUPABASE_SECRET_KEY", /^sb_publishable_/, "is the publishable key, and must be the secret one"],
  ["SUPABASE_PUBLISHABLE_KEY", /^sb_secret_/, "is the secret key, and must be the publishable one"],
  ["SLACK_BOT_TOKEN", /^(xoxp|xapp|xoxe)/, "must be the bot's token, which starts xoxb-"],
  ["SLACK_SIGNING_SECRET", /^(xox|xapp)/, "is a token, and must be the signing secret"],
];

/** What is wrong with a value, in words that never quote it. */
export function faultIn(name: SettingName, value: string): string | undefined {
  const malformed = DeploySettings.shape[name].safeParse(value).error?.issues[0]?.message;
  const fault = malformed ?? MIX_UPS.find(([which, pattern]) => which === name && pattern.test(value))?.[2];
  return fault && `${name} ${fault}.`;
}
