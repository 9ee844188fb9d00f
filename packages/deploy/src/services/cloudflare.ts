import type { SettingsWith } from "@agent-os/local/folder";
import { z } from "zod";
import { Problem, TIMEOUT_MS, Unreachable } from "../problem.ts";

export const CLOUDFLARE = ["CLOUDFLARE_ACCOUNT_ID", "CLOUDFLARE_API_TOKEN", "DEPLOYMENT_NAME"] as const;
export type CloudflareSettings = SettingsWith<(typeof CLOUDFLARE)[number]>;

const API = "https://api.cloudflare.com/client/v4";
/** No such Worker, or no workers.dev subdomain. */
const NOT_FOUND = 10007;

const Envelope = z.object({
  success: z.boolean(),
  errors: z.array(z.object({ code: z.number(), message: z.string() })).nullish(),
  result: z.unknown().optional(),
  result_info: z.object({ total_count: z.number().optional() }).nullish(),
});
type Envelope = z.infer<typeof Envelope>;

const Hyperdrive = z.object({
  id: z.string(),
  name: z.string(),
  origin: z.object({ host: z.string(), port: z.int(), database: z.string(), user: z.string() }).partial(),
  caching: z.object({ disabled: z.boolean().optional() }).optional(),
  origin_connection_limit: z.int().optional(),
});
export type Hyperdrive = z.infer<typeof Hyperdrive>;

/** The calls that wrangler cannot make for us: its Hyperdrive commands take the password on the command line. */
export class Cloudflare {
  readonly #settings: CloudflareSettings;

  constructor(settings: CloudflareSettings) {
    this.#settings = settings;
  }

  /** The account's name under workers.dev, if it has one. */
  async subdomain(): Promise<string | undefined> {
    return (await this.#get("workers/subdomain", z.object({ subdomain: z.string() })))?.subdomain;
  }

  async hyperdrives(): Promise<Hyperdrive[]> {
    const all: Hyperdrive[] = [];
    for (let page = 1; ; page++) {
      const { result, result_info } = await this.#call("GET", `hyperdrive/configs?page=${page}`);
      const configs = z.array(Hyperdrive).parse(result);
      all.push(...configs);
      if (configs.length === 0 || all.length >= (result_info?.total_count ?? 0)) return all;
    }
  }

  /** The one that is named after the deployment. */
  async hyperdrive(): Promise<Hyperdrive | undefined> {
    return (await this.hyperdrives()).find(({ name }) => name === this.#settings.DEPLOYMENT_NAME);
  }

  async putHyperdrive(id: string | undefined, config: object): Promise<void> {
    const body = { name: this.#settings.DEPLOYMENT_NAME, ...config };
    await this.#call(id ? "PUT" : "POST", id ? `hyperdrive/configs/${id}` : "hyperdrive/configs", body);
  }

  /** Undefined when there is no such Worker. */
  async secretNames(script: string): Promise<string[] | undefined> {
    const secrets = await this.#get(
      `workers/scripts/${script}/secrets`,
      z.array(z.object({ name: z.string() })),
    );
    return secrets?.map(({ name }) => name);
  }

  /** In one call, because each makes a new version, which interrupts the Worker's runs. */
  async deleteSecrets(script: string, names: string[]): Promise<void> {
    if (names.length === 0) return;
    const secrets = Object.fromEntries(names.map((name) => [name, null]));
    await this.#call("PATCH", `workers/scripts/${script}/secrets-bulk`, { secrets });
  }

  async isPublic(script: string): Promise<boolean> {
    const shape = z.object({ enabled: z.boolean(), previews_enabled: z.boolean().default(false) });
    const route = await this.#get(`workers/scripts/${script}/subdomain`, shape);
    return Boolean(route?.enabled || route?.previews_enabled);
  }

  async hasCron(script: string): Promise<boolean> {
    const shape = z.object({ schedules: z.array(z.unknown()) });
    return Boolean((await this.#get(`workers/scripts/${script}/schedules`, shape))?.schedules.length);
  }

  async #get<Result>(path: string, shape: z.ZodType<Result>): Promise<Result | undefined> {
    const { success, result } = await this.#call("GET", path);
    return success ? shape.parse(result) : undefined;
  }

  async #call(method: string, path: string, body?: object): Promise<Envelope> {
    const {
      CLOUDFLARE_API_BASE_URL: base = API,
      CLOUDFLARE_ACCOUNT_ID,
      CLOUDFLARE_API_TOKEN,
    } = this.#settings;
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const response = await fetch(`${base}/accounts/${CLOUDFLARE_ACCOUNT_ID}/${path}`, {
      method,
      headers: { authorization: `Bearer ${CLOUDFLARE_API_TOKEN}`, "content-type": type },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => undefined);
    const { data: envelope } = Envelope.safeParse(await response?.json().catch(() => undefined));
    if (!response || !envelope || response.status >= 500) throw new Unreachable("Cloudflare");
    const [error] = envelope.errors ?? [];
    if (envelope.success || (method === "GET" && error?.code === NOT_FOUND)) return envelope;
    const isOrigin = body && path.startsWith("hyperdrive") && response.status === 400;
    throw new Problem(
      `Cloudflare refused ${method} ${path}: ${error?.message} (${error?.code}).`,
      isOrigin
        ? "Check that the database takes TLS connections from any address."
        : "Check CLOUDFLARE_ACCOUNT_ID, and that CLOUDFLARE_API_TOKEN has Edit on Workers Scripts and Hyperdrive.",
    );
  }
}
